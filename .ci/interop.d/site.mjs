// A small CRM on loopback, in English and Chinese, and the real browser servers that visit it.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, realpath, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { env } from "./programs.mjs";

/** @typedef {"en" | "zh"} Language */

const fields = ["name", "born", "email", "phone", "passport", "account", "chat", "address"];
const person = (/** @type {string[]} */ ...values) => Object.fromEntries(values.map((value, i) => [fields[i], value]));

export const people = {
  en: [
    person("Skylar O'Neill", "1987-05-31", "skylar.on@example.com", "+1 415 555 0134", "K482139075", "00123456789", "sky_on_87", "12 Mill Lane, Leeds"),
    person("Tom Funk", "2000-11-02", "tfunk@example.org", "(212) 555-0188"),
    person("Oyelaran Birch", "1969-01-17", "o.birch@example.net", "+44 7700 900412"),
  ],
  zh: [
    person("刘佳琪", "2006-06-28", "liujq88@example.com", "13812345678", "E12345678", "6222021001116245702", "wxid_k3m9q2x7", "浙江省杭州市西湖区文三路100号"),
    person("欧阳磊", "1991-09-14", "oylei@example.org", "15900417263"),
    person("高原", "1978-12-03", "gaoy1978@example.net", "18607080613"),
  ],
};

export const labels = {
  en: { ...person("Name", "Date of birth", "Email", "Phone", "Passport number", "Bank account", "Telegram", "Home address"), plan: "Plan", team: "Team plan", password: "Password", save: "Save" },
  zh: { ...person("姓名", "出生日期", "邮箱", "手机号", "护照号码", "银行账号", "微信号", "家庭住址"), plan: "套餐", team: "团队版", password: "密码", save: "保存" },
};

export const password = "Birch64otter!";
export const formFields = ["name", "born", "email", "phone", "passport", "address"];

/** @param {Language} language */
function pages(language) {
  const [label, all] = [labels[language], people[language]];
  const each = (items, write) => items.map(write).join("");
  const columns = fields.slice(1, 4);
  return {
    list: `<h1>CRM</h1><table cellpadding=8><tr><th>${label.name}${each(columns, (f) => `<th>${label[f]}`)}<th>${label.plan}
      ${each(all, (p, i) => `<tr><td><a href="profile?id=${i}">${p.name}</a>${each(columns, (f) => `<td>${p[f]}`)}<td>${label.team}`)}</table>`,
    profile: `<h1>${all[0].name}</h1><dl>${each(fields, (f) => `<dt>${label[f]}<dd>${all[0][f]}`)}<dt>${label.plan}<dd>${label.team}</dl>`,
    receipt: `<h2>Checked ${all[0].passport} today</h2>`,
    form: `<form method=post>${each(formFields, (f) => `<p><label>${label[f]} <input name=${f} size=40></label>`)}
      <p><label>${label.password} <input name=password type=password value="${password}"></label><p><button>${label.save}</button></form>`,
  };
}

// Serves /en/list, /zh/form and so on. Each form that is sent is added to posted.
export async function site(t) {
  const posted = [];
  const server = createServer(async (request, response) => {
    const [, language, page] = new URL(request.url, "http://127.0.0.1").pathname.split("/");
    if (request.method === "POST") posted.push(Object.fromEntries(new URLSearchParams(await text(request))));
    response.setHeader("Content-Type", "text/html; charset=utf-8");
    response.end(`<!doctype html><title>CRM</title><body style="font: 15px sans-serif">${people[language] ? pages(language)[page] : ""}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, posted };
}

const quietChromium = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
if (process.getuid?.() === 0) quietChromium.push("--no-sandbox");

const commandLines = {
  async playwright(chromium, dir) {
    const launchOptions = { executablePath: chromium, args: quietChromium };
    await writeFile(`${dir}/config.json`, JSON.stringify({ browser: { browserName: "chromium", launchOptions } }));
    return ["node_modules/@playwright/mcp/cli.js", "--headless", "--isolated", "--config", `${dir}/config.json`, "--output-dir", dir];
  },
  devtools: (chromium) => [
    "node_modules/.bin/chrome-devtools-mcp", "--headless", "--isolated", "--no-usage-statistics", "--no-performance-crux", "--no-page-id-routing",
    "--executablePath", chromium, ...quietChromium.map((flag) => `--chrome-arg=${flag}`),
  ],
};

// Starts a browser server, through a guard with those flags or, with none, direct. Returns a function that calls a tool.
export async function browser(t, /** @type {"playwright" | "devtools"} */ name, /** @type {string[]=} */ guard) {
  const dir = await realpath(await mkdtemp("browser-"));
  const chromium = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const line = [process.execPath, ...(await commandLines[name](chromium, dir))];
  const [command, ...args] = guard ? ["bin/userhook", "guard", ...guard, "--", ...line] : line;
  // A home of its own gives each guard an empty vault, so that no test passes on what another taught it.
  const variables = { ...env, HOME: dir, XDG_CONFIG_HOME: dir, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1", CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1" };
  const client = new Client({ name: "interop", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command, args, env: variables, stderr: "ignore" }));
  t.after(() => client.close());
  return async (/** @type {string} */ tool, input = {}) => {
    const { content, isError } = await client.callTool({ name: tool, arguments: input });
    const said = content.map((block) => block.text ?? "").join("\n");
    if (isError) throw new Error(`${tool}: ${said}`);
    return { text: said, image: content.find((block) => block.type === "image") };
  };
}
