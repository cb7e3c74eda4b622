// An agent reads files whose masks have no label beside them, and saves them again, on npm's filesystem server.
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { mkdtemp, readFile, realpath, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { reference } from "./programs.mjs";

const key = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });
const keyLine = key.split("\n")[1];
const token = "ghp_" + "a1B2c3D4e5F6".repeat(3);

// Each has a text that must not show, and the word "info" for the agent to change.
const files = {
  "office.ovpn": [keyLine, `client\nverb info\n<key>\n${key}</key>\n`],
  "heredoc.sh": [keyLine, `LEVEL=info\ncat > key.pem <<'EOF'\n${key}EOF\n`],
  "raw.go": [keyLine, `package keys\n\nconst level = "info"\n\nconst pem = \`\n${key}\`\n`],
  "raw.py": [keyLine, `LEVEL = "info"\nPEM = """\n${key}"""\n`],
  "allow.txt": ["93.184.216.34", "# info\n93.184.216.34\n151.101.1.69\n"],
  "comment.js": [token, `// ${token}\nconst level = "info";\n`],
  "notes.md": ["Whitlock", "For info, ask Émile Whitlock.\nThe owner is “Jennifer Whitlock”.\nCopy Margaret Whitlock(finance).\n"],
};
const harmless = `echo "*** done"\n# We use A* for routing.\n\n***\n\nint main(char ***argv); /*** info ***/\n`;

async function agent(t, guard) {
  const dir = await realpath(await mkdtemp("files-"));
  const client = await reference(t, { server: "filesystem", args: [dir], guard });
  return async (name, stored) => {
    const path = `${dir}/${name}`;
    await writeFile(path, stored);
    return { call: (tool, args) => client.callTool({ name: tool, arguments: { path, ...args } }), onDisk: () => readFile(path, "utf8") };
  };
}

const edited = (text) => text.replace("info", "warn");

await writeFile("key-masks.yaml", "rules: [{mask: {use: builtin}}]");

for (const guard of [[], ["--rules", "key-masks.yaml"]]) {
  test(`with the flags [${guard}], no save loses a key`, async (t) => {
    const open = await agent(t, guard);
    for (const [name, [secret, text]] of Object.entries(files)) {
      await t.test(name, async () => {
        const { call, onDisk } = await open(name, text);
        const read = await call("read_text_file");
        assert.ok(!JSON.stringify(read).includes(secret), "it leaked");
        const saved = await call("write_file", { content: edited(read.content[0].text) });
        assert.equal(await onDisk(), saved.isError ? text : edited(text));
        assert.ok(guard.length > 0 || !saved.isError, saved.content[0].text);
      });
    }
    await t.test("other stars are saved", async () => {
      const { call, onDisk } = await open("stars.txt", harmless);
      await call("write_file", { content: edited((await call("read_text_file")).content[0].text) });
      assert.equal(await onDisk(), edited(harmless));
    });
  });
}

test("what cannot be read does not pass", async (t) => {
  const open = await agent(t, []);
  const latin1 = Buffer.from("# caf\xe9\nDB_PASSWORD=hunter2hunter2\n", "latin1");
  for (const name of ["shot.png", "latin1.env"]) {
    const read = JSON.stringify(await (await open(name, latin1)).call("read_media_file"));
    assert.match(read, /was withheld.*media: keep/);
    assert.ok(!read.includes(latin1.toString("base64")), `${name} leaked`);
  }
  for (const [stored, cause] of [
    [Buffer.from("\uFEFFpassword=hunter2hunter2", "utf16le"), /NUL/],
    [Buffer.from("\xd0\xd5\xc3\xfb,\xc3\xdc\xc2\xeb\namy,hunter2hunter2\n", "latin1"), /U\+FFFD/],
  ]) {
    const read = await (await open("other-charset.txt", stored)).call("read_text_file");
    assert.equal(read.isError, true);
    assert.match(read.content[0].text, cause);
  }
});
