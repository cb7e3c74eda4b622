// The real Playwright and Chrome DevTools servers drive Chromium, behind the guard. Needs chromium and tesseract on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";
import { browser, formFields, labels, password, people, site } from "./site.mjs";

/** @type {import("./site.mjs").Language[]} */
const languages = ["en", "zh"];

const tools = {
  playwright: { go: "browser_navigate", snapshot: "browser_snapshot", run: "browser_evaluate", shoot: "browser_take_screenshot" },
  devtools: { go: "navigate_page", snapshot: "take_snapshot", run: "evaluate_script", shoot: "take_screenshot" },
};

// Each value, and each part of a Western name.
const planted = [password, ...languages.flatMap((language) => people[language].flatMap((p) => [...Object.values(p), ...p.name.split(/[ ']/)]))]
  .filter((value) => value.length > 1);
const shownIn = (/** @type {string} */ text) => planted.filter((value) => text.includes(value));
const refsIn = (/** @type {string} */ text) => text.match(/\[ref=|uid=/g).length;

for (const [server, tool] of Object.entries(tools)) {
  test(`${server}: no snapshot shows anyone`, async (t) => {
    const { url } = await site(t);
    const pages = languages.flatMap((language) => ["list", "profile", "form"].map((page) => ({ language, page, url: `${url}/${language}/${page}` })));
    const look = async (call, /** @type {string} */ url) => (await call(tool.go, { url })).text + (await call(tool.snapshot)).text;
    const unguarded = {};
    await t.test("with no guard, they do", async (t) => {
      const call = await browser(t, server);
      for (const { url, page } of pages) {
        unguarded[url] = await look(call, url);
        assert.ok(page === "form" || shownIn(unguarded[url]).length >= 8);
      }
    });
    const call = await browser(t, server, []);
    for (const { language, page, url } of pages) {
      await t.test(`${language} ${page}`, async () => {
        const seen = await look(call, url);
        assert.deepEqual(shownIn(seen), [], seen);
        assert.equal(refsIn(seen), refsIn(unguarded[url]));
        for (const word of [labels[language].born, page === "form" ? labels[language].save : labels[language].team]) assert.ok(seen.includes(word), word);
      });
    }
  });

  test(`${server}: nor does a script's result`, async (t) => {
    const { url } = await site(t);
    const call = await browser(t, server, []);
    for (const page of ["en/profile", "zh/list", "zh/profile", "en/list"]) {
      await call(tool.go, { url: `${url}/${page}` });
      for (const property of ["innerText", "innerHTML"]) {
        const { text } = await call(tool.run, { function: `() => document.body.${property}` });
        assert.deepEqual(shownIn(text), [], text);
        assert.match(text, /Team plan|团队版/);
      }
    }
  });
}

for (const language of languages) {
  test(`a form is filled from placeholders, in ${language}`, async (t) => {
    const { url, posted } = await site(t);
    const call = await browser(t, "playwright", []);
    const label = labels[language];
    const open = async (/** @type {string} */ page) => {
      await call("browser_navigate", { url: `${url}/${language}/${page}` });
      return (await call("browser_snapshot")).text;
    };
    const profile = await open("profile");
    const shown = (/** @type {string} */ field) => new RegExp(`term.*: ${label[field]}\n.*definition.*?\\]: "?(.*?)"?\n`).exec(profile)[1];
    const form = await open("form");
    const ref = (/** @type {string} */ role, /** @type {string} */ name) => new RegExp(`${role} "${name}".*?\\[ref=(\\w+)`).exec(form)[1];

    const fields = formFields.map((field) => ({ name: label[field], type: "textbox", target: ref("textbox", label[field]), value: shown(field) }));
    for (const { value } of fields) assert.match(value, /[A-Z]+_\d{12}/);
    let seen = (await call("browser_fill_form", { fields })).text + (await call("browser_snapshot")).text;
    seen += (await call("browser_click", { element: label.save, target: ref("button", label.save) })).text;
    assert.deepEqual(posted, [{ ...Object.fromEntries(formFields.map((field) => [field, people[language][0][field]])), password }]);
    assert.deepEqual(shownIn(seen), [], seen);
  });
}

test("a token's value is hidden where Playwright repeats it as code", async (t) => {
  const { url } = await site(t);
  await writeFile("tokens.yaml", "rules: [{tools: '*', restore: $}, {mask: {use: builtin, with: token}}]");
  const call = await browser(t, "playwright", ["--rules", "tokens.yaml"]);
  const { text } = await call("browser_evaluate", { function: `() => ({last_name: "O" + "'Bri" + "en"})` });
  await call("browser_navigate", { url: `${url}/en/form` });
  const [, target] = /textbox.*?\[ref=(\w+)/.exec((await call("browser_snapshot")).text);
  const typed = await call("browser_type", { element: "a field", target, text: /tok1_\w+/.exec(text)[0] });
  assert.match(typed.text, /fill\('tok1_/);
  assert.doesNotMatch(typed.text, /Brien/i);
});

// Reads a picture with tesseract's own page analysis, which the guard does not use.
function wordsIn(/** @type {{data: string}} */ image) {
  const options = { input: Buffer.from(image.data, "base64"), encoding: "utf8", stdio: "pipe", env: { ...process.env, OMP_THREAD_LIMIT: "1" } };
  return execFileSync("tesseract", ["stdin", "stdout", "-l", "eng", "--psm", "11"], options);
}

for (const [server, tool] of Object.entries(tools)) {
  test(`${server}: a screenshot is withheld, or else masked`, async (t) => {
    const { url } = await site(t);
    const shoot = async (t, /** @type {string[]=} */ guard) => {
      const call = await browser(t, server, guard);
      await call(tool.go, { url: `${url}/en/profile` });
      return call(tool.shoot);
    };
    await t.test("with no guard, values can be read", async (t) => assert.ok(shownIn(wordsIn((await shoot(t)).image)).length >= 4));
    await t.test("by default", async (t) => {
      const { text, image } = await shoot(t, []);
      assert.equal(image, undefined);
      assert.match(text, /withheld/);
    });
    await t.test("with --media mask", async (t) => {
      const words = wordsIn((await shoot(t, ["--media", "mask"])).image);
      assert.deepEqual(shownIn(words), [], words);
      assert.match(words, /Passport/);
    });
  });
}

test("a value that a snapshot showed is covered where a screenshot has no label for it", async (t) => {
  const { url } = await site(t);
  const call = await browser(t, "playwright", ["--media", "mask"]);
  const receipt = async () => {
    await call("browser_navigate", { url: `${url}/en/receipt` });
    return wordsIn((await call("browser_take_screenshot")).image);
  };
  const { passport } = people.en[0];
  assert.ok((await receipt()).includes(passport));
  await call("browser_navigate", { url: `${url}/en/profile` });
  await call("browser_snapshot");
  assert.ok(!(await receipt()).includes(passport));
});
