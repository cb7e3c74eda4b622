// An agent reads a file through the guard, changes one setting and saves it, on npm's filesystem server.
import assert from "node:assert/strict";
import { mkdtemp, readFile, realpath, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { reference } from "./programs.mjs";

// Each file holds these, and the word "info" for the agent to change.
const hidden = ["13812345678", "zhangsan@example.com"];
const files = {
  ".env": `# Local settings\nDB_PASSWORD='pa$$ "w0rd"#1'\nDATABASE_URL=postgres://app:S3cr3t-pw@db.internal:5432/app\nOWNER_PHONE=13812345678\nOWNER_EMAIL="zhangsan@example.com"\nLOG_LEVEL=info\n`,
  "people.csv": `\uFEFFcustomer_name,phone,address,email,level\r\n张三,13812345678,"浙江省杭州市西湖区文三路 100 号, 2 楼",zhangsan@example.com,info\r\n"Pat ""PJ"" O'Neill",+1 415 555 0134,"12 Mill Lane, Leeds",pat.oneill@example.org,debug\r\n`,
  "app.yaml": `owner:\n  full_name: 'Pat O''Neill'\n  phone: 13812345678 # on call\n  email: "zhangsan@example.com"\ndb:\n  password: "a\\"b: c"\nlog_level: info\n`,
  "app.json": `{\n  "customer_name": "张三",\n  "phone": 13812345678,\n  "password": "a\\"b\\\\c/d",\n  "email": "zhangsan@example.com",\n  "level": "info"\n}\n`,
  "escaped.json": `{\n  "customer_name": "\\u5f20\\u4e09",\n  "phone": "13812345678",\n  "password": "a\\/b\\u0026c-w0rd",\n  "email": "zhangsan@example.com",\n  "level": "info"\n}\n`,
  "team.md": `# Team\n\n***Draft***, rated 5****\n\n| Full name | Phone |\n|---|---|\n| Pat O'Neill | 13812345678 |\n\nWrite to <zhangsan@example.com>, or [mail](mailto:zhangsan@example.com) for info\n\n***\n`,
};

async function agent(t, guard) {
  const dir = await realpath(await mkdtemp("files-"));
  const client = await reference(t, { server: "filesystem", args: [dir], guard });
  return async (name) => {
    const path = `${dir}/${name}`;
    await writeFile(path, files[name]);
    const call = (tool, args) => client.callTool({ name: tool, arguments: { path, ...args } });
    const read = await call("read_text_file");
    for (const value of hidden) assert.ok(!JSON.stringify(read).includes(value), `${value} leaked`);
    return { seen: read.content[0].text, call, onDisk: () => readFile(path, "utf8") };
  };
}

const edited = (text) => text.replace("info", "warn");

test("masks are never saved", async (t) => {
  await writeFile("masks.yaml", "rules: [{mask: {use: builtin}}]");
  const open = await agent(t, ["--rules", "masks.yaml"]);
  for (const name of Object.keys(files)) {
    await t.test(name, async () => {
      const { seen, call, onDisk } = await open(name);
      const refusal = await call("write_file", { content: edited(seen) });
      assert.equal(await onDisk(), files[name]);
      assert.equal(refusal.isError, true);
      assert.match(refusal.content[0].text, /The argument content.* holds .*ask the user/s);

      // An edit that leaves the masked values out goes through.
      assert.ok(!(await call("edit_file", { edits: [{ oldText: "info", newText: "warn" }] })).isError);
      assert.equal(await onDisk(), edited(files[name]).replaceAll("\r\n", "\n")); // edit_file itself rewrites line ends
    });
  }
});

test("with no flags, the edit lands and nothing else changes", (t) => roundTrip(t, [], /[A-Z]_\d{12}/));

test("with tokens, the edit lands and nothing else changes", async (t) => {
  await writeFile("tokens.yaml", `{audit: {in: meta}, rules: [{tools: "*", restore: $}, {mask: {use: builtin, with: token}}]}`);
  await roundTrip(t, ["--rules", "tokens.yaml"], /tok1_/);
});

async function roundTrip(t, guard, standIn) {
  const open = await agent(t, guard);
  for (const name of Object.keys(files)) {
    await t.test(`write_file ${name}`, async () => {
      const { seen, call, onDisk } = await open(name);
      const result = await call("write_file", { content: edited(seen) });
      assert.ok(!result.isError, result.content[0].text);
      assert.equal(await onDisk(), edited(files[name]));
    });
    await t.test(`edit_file ${name}`, async () => {
      const { seen, call, onDisk } = await open(name);
      const oldText = seen.slice(seen.indexOf("\n") + 1, seen.indexOf("info") + "info".length);
      assert.match(oldText, standIn);
      const result = await call("edit_file", { edits: [{ oldText, newText: edited(oldText) }] });
      assert.ok(!result.isError, result.content[0].text);
      assert.equal(await onDisk(), edited(files[name]).replaceAll("\r\n", "\n"));
      for (const value of hidden) assert.ok(!JSON.stringify(result).includes(value), `${value} leaked in the diff`);
    });
  }
}
