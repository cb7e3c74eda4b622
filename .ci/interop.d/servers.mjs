// The TypeScript client with npm's reference servers, through the guard with no rules file.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, realpath, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { InMemoryEventStore } from "@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolResultSchema, CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createServer as everything } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { env, httpGuard, reference } from "./programs.mjs";

const email = "zhangsan@example.com";
const folder = async () => realpath(await mkdtemp("files-"));
const call = (client, name, args = {}, options) => client.callTool({ name, arguments: args }, undefined, options);

function assertMasked(value) {
  assert.ok(!JSON.stringify(value).includes(email), "the address leaked");
  assert.ok(/EMAIL_\d{12}/.test(JSON.stringify(value)), `no masked address is in ${JSON.stringify(value)}`);
}

/**
 * @param {string} member
 * @returns {boolean} whether a phone number under this name is masked in a person's record
 */
function masksNumberUnder(member) {
  const input = JSON.stringify({ name: "Wei Zhang", email, [member]: 13812345678 });
  return typeof JSON.parse(execFileSync("bin/userhook", ["mask"], { input, env, encoding: "utf8" }))[member] === "string";
}

test("each server lists the same tools through the guard, with room for a placeholder where a number may be masked", async (t) => {
  for (const [server, args] of [["filesystem", [await folder()]], ["memory", []], ["everything", []]]) {
    const [direct, guarded] = await Promise.all([undefined, []].map(async (guard) => (await reference(t, { server, args, guard })).listTools()));
    for (const [member, schema] of direct.tools.flatMap((tool) => Object.entries(tool.inputSchema.properties ?? {}))) {
      if (["number", "integer"].includes(schema.type) && masksNumberUnder(member)) schema.type = [schema.type, "string"];
    }
    const withoutOutput = ({ outputSchema, ...tool }) => tool; // the guard relaxes it to fit the masks
    assert.deepEqual(guarded.tools.map(withoutOutput), direct.tools.map(withoutOutput));
  }
});

test("filesystem", async (t) => {
  const dir = await folder();
  await writeFile(`${dir}/note.txt`, `Write to ${email} today.\n`);
  await writeFile(`${dir}/plain.json`, `{"debug": false}`);
  const client = await reference(t, { server: "filesystem", args: [dir], guard: [] });
  assertMasked(await call(client, "read_text_file", { path: `${dir}/note.txt` }));
  assertMasked(await call(client, "read_text_file", { path: `${dir}/missing/${email}` }));
  assert.equal((await call(client, "read_text_file", { path: `${dir}/plain.json` })).content[0].text, `{"debug": false}`);
  assert.equal((await call(client, "list_directory", { path: dir })).content[0].text, "[FILE] note.txt\n[FILE] plain.json");
});

test("memory", async (t) => {
  const variables = { MEMORY_FILE_PATH: `${await folder()}/memory.jsonl` };
  const client = await reference(t, { server: "memory", variables, guard: [] });
  assertMasked(await call(client, "create_entities", { entities: [{ name: "order-7", entityType: "order", observations: [`placed by ${email}`] }] }));
  assertMasked(await call(client, "read_graph"));

  const [placeholder] = /EMAIL_\d{12}/.exec((await call(client, "read_graph")).content[0].text);
  const found = await call(client, "search_nodes", { query: placeholder });
  assert.deepEqual(found.structuredContent.entities.map((entity) => entity.observations), [[`placed by ${placeholder}`]]);
});

// The package's own HTTP mode listens on all interfaces.
async function everythingOverHTTP(t) {
  const { server, cleanup } = everything();
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, eventStore: new InMemoryEventStore() });
  await server.connect(transport);
  const http = createServer((request, response) => transport.handleRequest(request, response));
  await once(http.listen(0, "127.0.0.1"), "listening");
  t.after(() => (cleanup(transport.sessionId), http.close().closeAllConnections(), server.close()));
  return `http://127.0.0.1:${http.address().port}/mcp`;
}

const transports = {
  stdio: (t, client) => reference(t, { server: "everything", guard: [], client }),
  async HTTP(t, client) {
    t.after(() => client.close());
    await client.connect(new StreamableHTTPClientTransport(new URL(await httpGuard(t, await everythingOverHTTP(t)))));
    await client.listTools();
  },
};

for (const [name, connect] of Object.entries(transports)) {
  test(`everything, over ${name}`, async (t) => {
    const client = new Client({ name: "interop", version: "1.0.0" }, { capabilities: { sampling: {}, elicitation: {}, tasks: {} } });
    let sampled;
    client.setRequestHandler(CreateMessageRequestSchema, ({ params }) => {
      sampled = params;
      return { role: "assistant", model: "none", content: { type: "text", text: "sampled" } };
    });
    client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: { name: "tester", email } }));
    await connect(t, client);

    assertMasked(await call(client, "echo", { message: email }));
    assertMasked(await client.getPrompt({ name: "args-prompt", arguments: { city: email } }));
    assert.match((await call(client, "trigger-sampling-request", { prompt: email })).content[0].text, /sampled/);
    assertMasked(sampled);
    assertMasked(await call(client, "trigger-elicitation-request"));
    assert.equal(typeof (await call(client, "get-structured-content", { location: "Chicago" })).structuredContent.temperature, "number");
    assert.match(JSON.stringify(await call(client, "get-tiny-image")), /^(?!.*iVBOR).*An image was withheld/);

    const cancelling = new AbortController();
    const onprogress = () => cancelling.abort("progress came first");
    await assert.rejects(call(client, "trigger-long-running-operation", { duration: 4, steps: 20 }, { onprogress, signal: cancelling.signal }), /progress came first/);

    for (const { uri } of (await client.listResources()).resources) assert.equal((await client.readResource({ uri })).contents[0].uri, uri);
    const completion = { ref: { type: "ref/prompt", name: "completable-prompt" }, argument: { name: "department", value: "Eng" } };
    assert.deepEqual((await client.complete(completion)).completion.values, ["Engineering"]);

    const research = { name: "simulate-research-query", arguments: { topic: email } };
    const updates = await Array.fromAsync(client.experimental.tasks.callToolStream(research, CallToolResultSchema, { task: { ttl: 60_000 } }));
    assert.deepEqual([updates[0].type, updates.at(-1).type], ["taskCreated", "result"]);
    assertMasked(updates);
  });
}
