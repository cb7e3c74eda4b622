// What floats beside a value: a tip while it is pointed at, and a menu once it is clicked.
import { byId, count, element } from "./dom.js";
import { markRule } from "./editor.js";

export const tip = byId("tip");
const menu = byId("menu");
const menuIsOpen = () => menu.matches(":popover-open");

function facts({ rule, why, path, label, before, selected }) {
  const rows = [
    rule ? [rule.line ? `Line ${rule.line}` : "Rule", rule.text] : ["Rule", "none"],
    ["Why", why], ["Path", path], ["Label", label], ["Was", before], ["Text", selected],
  ];
  return element("dl", {}, ...rows.filter(([, text]) => text).flatMap(([name, text]) => [element("dt", {}, name), element("dd", {}, text)]));
}

// The card goes above the value if it would reach below floor.
function placeBeside(value, card, floor) {
  const box = value.getBoundingClientRect();
  const gap = 8;
  const fitsBelow = box.bottom + gap + card.offsetHeight < floor;
  card.style.left = `${Math.max(gap, Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - gap))}px`;
  card.style.top = `${fitsBelow ? box.bottom + gap : Math.max(gap, box.top - gap - card.offsetHeight)}px`;
}

// With no segment, it hides the tip.
export function showTip(value, segment) {
  if (menuIsOpen()) return;
  tip.hidden = !segment;
  markRule(segment?.rule?.line);
  if (!segment) return;
  tip.replaceChildren(facts(segment));
  placeBeside(value, tip, Math.min(innerHeight, byId("notice").getBoundingClientRect().top)); // the notice has Undo
}

function choiceFields({ choices, chosen }, choose) {
  if (!choices) return element("p", {}, "No rule can select this.");
  const buttons = element("div", { id: "masks" });
  const offer = ({ selector, masks }) => buttons.replaceChildren(...masks.map((mask) => element("button", {
    type: "button",
    onclick() {
      menu.hidePopover();
      choose(selector, mask);
    },
  }, mask)));
  const selectors = choices.map((choice, i) => element("label", {},
    element("input", { type: "radio", name: "selector", checked: i === chosen, onchange: () => offer(choice) }),
    element("span", {},
      choice.only ? element("strong", {}, "This value only") : "",
      element("code", {}, choice.text),
      choice.reveals ? element("small", {}, `keep would show ${count(choice.reveals, "other value")} too`) : "")));
  offer(choices[chosen]);
  return element("fieldset", {}, element("legend", {}, "Write a rule for"), ...selectors, buttons);
}

// The facts show at once, and the choices when they have been tried on the sample.
export async function openMenu(anchor, segment, { choicesFor, choose }) {
  const waiting = element("p", {}, "Trying rules…");
  menu.replaceChildren(facts(segment), waiting);
  tip.hidden = true;
  markRule(segment.rule?.line);
  menu.showPopover();
  placeBeside(anchor, menu, innerHeight);
  menu.focus({ preventScroll: true });
  const fields = await choicesFor(segment.subject).then(
    (offered) => choiceFields(offered, (selector, mask) => choose(segment.subject, selector, mask)),
    (error) => element("p", { className: "bad" }, error.message));
  if (!waiting.isConnected) return; // another value's menu has opened since
  waiting.replaceWith(fields);
  placeBeside(anchor, menu, innerHeight);
}

export function closeCards() {
  menu.hidePopover();
  showTip();
}
