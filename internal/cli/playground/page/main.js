import { readCall, showCall } from "./call.js";
import { byId, count, element } from "./dom.js";
import { markError, numberLines, replaceRules, rules, undo } from "./editor.js";
import { lineLink, noteList } from "./notes.js";
import { onChoice, showOutcome, showPending, showStale } from "./result.js";
import { guardWork } from "./work.js";

const sample = byId("sample");
const typingPause = 120; // ms
const firstLimit = 2000; // values; laying out tens of thousands would stall typing
let limit = firstLimit;
let latest = new AbortController();

const draft = () => ({ rules: rules.value, sample: sample.value, ...readCall() });

async function ask(path, request, signal) {
  const post = request && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
  const response = await fetch(path, { ...post, signal }).catch(() => {
    throw new Error("userhook playground does not answer; is it still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

// Each call supersedes the last, whether that is still waiting or already sent.
async function refresh(delay = 0) {
  latest.abort();
  const { signal } = (latest = new AbortController());
  showPending();
  await new Promise((resolve) => setTimeout(resolve, delay));
  if (signal.aborted) return;
  const preview = await ask("preview", { ...draft(), limit }, signal).catch((error) => ({ error: { text: error.message } }));
  if (!signal.aborted) show(preview);
}

function show(preview) {
  const { error, call, form, tests, failed, warnings, idle } = preview;
  markError(error?.line);
  rules.ariaInvalid = Boolean(error?.line);
  if (error?.line) {
    byId("rules-notes").replaceChildren(noteList("Error", [error], "bad"));
  } else {
    byId("rules-notes").replaceChildren(testNotes(tests, failed), noteList("Warnings", warnings), noteList("Matched nothing", idle));
  }
  if (error || failed) byId("rules-notes").scrollTo(0, 0);
  if (call) showCall(call);
  if (error) {
    byId("sample-notes").replaceChildren(error.line ? "Not read." : noteList("Error", [error], "bad"));
    showStale();
  } else {
    const source = call.fixed ? `, which names its own call: ${call.tool ?? "no tool"} on ${call.server ?? "no server"}` : "";
    byId("sample-notes").replaceChildren(`Read as ${form}${source}.`);
    showOutcome(preview);
  }
}

function testNotes(tests, failed) {
  if (failed) return noteList(`${failed.length} of ${count(tests, "test")} failed`, failed, "bad");
  return element("div", {}, tests ? `${count(tests, "test")} passed.` : "No tests were run.");
}

function notify(className, ...parts) {
  Object.assign(byId("notice"), { className }).replaceChildren(...parts);
}

// effectOf says what a new entry does beyond the value that was clicked.
function effectOf({ scope, blockLine, revealed, places }) {
  const calls = scope ? [`, only for the ${scope} of the `, lineLink(blockLine, `block on line ${blockLine}`), ". "] : [", for every call. "];
  const shown = `That revealed ${count(revealed, "value")}${places > revealed ? `, in ${places} places` : ""}. `;
  return [...calls, revealed ? shown : ""];
}

async function addRule(subject, selector, mask) {
  const sent = draft();
  showPending();
  try {
    const edited = await ask("rule", { ...sent, subject, selector, mask });
    if (rules.value !== sent.rules) throw new Error("the rules changed meanwhile");
    if (edited.rules === sent.rules) return notify("", lineLink(edited.line), " says that already.");
    replaceRules(edited);
    notify("", lineLink(edited.line), ` now says ${mask}`, ...effectOf(edited), element("button", { type: "button", className: "link", onclick: undo }, "Undo"));
  } catch (error) {
    notify("bad", `No rule written: ${error.message}.`);
  } finally {
    refresh();
  }
}

// Chromium takes many seconds to paste a megabyte into a line that wraps.
function wrapIfShort(length) {
  sample.wrap = length < 50_000 ? "soft" : "off";
}

onChoice({ choicesFor: (subject) => ask("menu", { ...draft(), subject }), choose: addRule });
sample.addEventListener("beforeinput", ({ data }) => wrapIfShort(sample.textLength + (data?.length ?? 0)));
sample.addEventListener("input", () => {
  wrapIfShort(sample.textLength);
  limit = firstLimit;
});
byId("more").addEventListener("click", () => {
  limit *= 4;
  refresh();
});
document.querySelector("main").addEventListener("input", () => {
  notify("");
  refresh(typingPause);
});

const start = await ask("start").catch((error) => {
  notify("bad", `The files were not opened: ${error.message}.`);
  return { name: "rules.yaml", rules: "", sample: "" };
});
rules.value = start.rules;
wrapIfShort(start.sample.length);
sample.value = start.sample;
guardWork(start);
numberLines();
refresh();
