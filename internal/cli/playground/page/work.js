// Keeping the author's work. Nothing goes into the browser's storage, since samples and tests may hold personal data.
import { byId, element } from "./dom.js";
import { rules } from "./editor.js";

export function guardWork(start) {
  // A textarea turns every line end into \n.
  const asSaved = (text) => (start.rules.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  const fields = [rules, byId("sample"), byId("arguments")];
  const safe = new Map(fields.map((field) => [field, field.value]));
  const unsaved = (field) => field.value !== safe.get(field);
  const mark = () => (byId("unsaved").hidden = !unsaved(rules));

  addEventListener("beforeunload", (event) => fields.some(unsaved) && event.preventDefault());
  rules.addEventListener("input", () => {
    byId("copy").textContent = "Copy";
    mark();
  });
  byId("copy").addEventListener("click", async () => {
    await navigator.clipboard.writeText(rules.value);
    byId("copy").textContent = "Copied";
  });
  byId("download").addEventListener("click", () => {
    element("a", { download: start.name, href: URL.createObjectURL(new Blob([asSaved(rules.value)])) }).click();
    safe.set(rules, rules.value);
    mark();
  });
}
