// What comes of the call. The masked sample's values share one tab stop, and the arrow keys move among them.
import { closeCards, openMenu, showTip, tip } from "./cards.js";
import { byId, count, element } from "./dom.js";
import { lineLink, noteList } from "./notes.js";

const output = byId("output");
let segments = new Map(); // by each value's element, in order
let current;

// Only a result that is up to date answers the pointer and the keys.
const segmentOf = (value) => (output.className ? undefined : segments.get(value));

function setState(className, summary) {
  closeCards();
  Object.assign(output, { className, ariaBusy: className === "pending" });
  byId("summary").textContent = summary;
}

export const showPending = () => setState(output.className || "pending", "Working…");
export const showStale = () => setState("stale", "Out of date until the error is fixed");

export function showOutcome({ refusal, arguments: sent, result, call }) {
  setState("", refusal ? "Refused" : `${count(result.changed, "value")} changed`);
  byId("refusal").hidden = !refusal;
  byId("sent").hidden = !sent;
  byId("reply").hidden = !result;
  if (refusal) showRefusal(refusal, call);
  if (result) showResult(result);
  byId("sent-arguments").textContent = sent?.text;
  byId("sent-steps").replaceChildren(noteList("", sent?.steps));
}

function showRefusal({ line, text }, call) {
  byId("refusal").replaceChildren(
    element("h3", {}, ...(line ? ["Refused by ", lineLink(line, `line ${line}`)] : ["Refused"])),
    element("p", {}, "The tool is not called, and the client reads:"),
    element("pre", {}, text),
    call.tool ? "" : element("p", {}, "This call names no tool. Fill in Tool to try one."));
}

function showResult(result) {
  const position = [...segments.keys()].indexOf(current);
  const hadFocus = current === document.activeElement;
  segments = new Map();
  byId("result").replaceChildren(render(result.segments));
  byId("apart").replaceChildren(...(result.apart ?? []).flatMap((piece) => [
    element("h3", { className: "part" }, "Also changed above, shown as the rules saw it"),
    element("pre", {}, render(piece)),
  ]));
  byId("more").hidden = !result.hidden;
  byId("more").textContent = `Show more (${count(result.hidden ?? 0, "value")} left)`;
  const values = [...segments.keys()];
  makeCurrent(values[position] ?? values[0]);
  if (hadFocus) current?.focus({ preventScroll: true });
}

// selectedText returns what the author has dragged over in the result.
function selectedText() {
  const selection = getSelection();
  const inside = [selection.anchorNode, selection.focusNode].every((node) => byId("reply").contains(node));
  return inside && !output.className ? selection.toString().trim() : "";
}

// The author's actions are choicesFor(subject) and choose(subject, selector, mask).
export function onChoice(actions) {
  const open = ({ target }) => segmentOf(target) && openMenu(target, segmentOf(target), actions);
  const button = byId("selection");
  document.addEventListener("selectionchange", () => (button.disabled = !selectedText()));
  button.addEventListener("pointerdown", (event) => event.preventDefault()); // keeps the selection
  button.addEventListener("click", () => openMenu(button, { selected: selectedText(), subject: { text: selectedText() } }, actions));
  // Dragging over a value to copy it ends in a click too.
  output.addEventListener("click", (event) => getSelection().isCollapsed && open(event));
  output.addEventListener("keydown", (event) => {
    if (segments.has(event.target) && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      open(event);
    }
  });
}

function render(list) {
  const fragment = new DocumentFragment();
  for (const segment of list) {
    if (!segment.kind) {
      fragment.append(segment.text);
      continue;
    }
    const value = element("span", { className: `value ${segment.kind}`, tabIndex: -1, role: "button", ariaHasPopup: "dialog" }, segment.text);
    if (segment.name) value.dataset.name = `${segment.name} `; // drawn by the style, so that it is not copied
    segments.set(value, segment);
    fragment.append(value);
  }
  return fragment;
}

function makeCurrent(value) {
  current?.setAttribute("tabindex", -1);
  current?.removeAttribute("aria-describedby");
  current = value;
  current?.setAttribute("tabindex", 0);
  current?.setAttribute("aria-describedby", tip.id);
}

const explain = (value) => showTip(value, segmentOf(value));

output.addEventListener("pointerover", ({ target, pointerType }) => pointerType !== "touch" && explain(target));
output.addEventListener("pointerleave", () => explain());
output.addEventListener("focusout", () => explain());
output.addEventListener("scroll", () => explain(output.querySelector(":focus-visible")));
output.addEventListener("focusin", ({ target }) => {
  if (segments.has(target)) makeCurrent(target);
  if (target.matches(":focus-visible")) explain(target);
});
output.addEventListener("keydown", (event) => {
  if (event.key === "Escape") explain();
  if (event.target !== current || event.altKey || event.metaKey) return;
  const values = [...segments.keys()];
  const i = values.indexOf(current);
  const next = values[{ ArrowLeft: i - 1, ArrowUp: i - 1, ArrowRight: i + 1, ArrowDown: i + 1, Home: 0, End: values.length - 1 }[event.key]];
  if (next) {
    event.preventDefault();
    next.focus();
  }
});
