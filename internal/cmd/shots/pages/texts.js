// Returns where each text of the page is, and then makes all letters transparent.
(() => {
  const texts = [];
  const add = (element, text, rects) => {
    const boxes = [...rects].map((r) => [r.left, r.top, r.right, r.bottom].map((n) => Math.round(n * devicePixelRatio)));
    if (/[\p{L}\d]/u.test(text)) texts.push({ Kind: element.closest("[data-kind]")?.dataset.kind ?? "", Text: text.trim(), Boxes: boxes });
  };
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    add(walker.currentNode.parentElement, walker.currentNode.data, range.getClientRects());
  }
  for (const input of document.querySelectorAll("input")) add(input, input.value, input.getClientRects());
  document.head.insertAdjacentHTML("beforeend", "<style>* { -webkit-text-fill-color: transparent !important }</style>");
  return texts;
})();
