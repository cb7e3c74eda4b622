// A client of the TypeScript SDK picks among personal values that it never sees, under rules that give plain masks.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { completable } from "@modelcontextprotocol/sdk/server/completable.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { httpGuard } from "./programs.mjs";

const identity = { name: "interop", version: "1.0.0" };
const emails = ["li.na@example.com", "li.wei@example.com"]; // both are li***@example.com

/** @param {string[]} received gets each address that arrives */
async function mailServer(t, received) {
  const server = new McpServer(identity);
  server.registerTool("send", { inputSchema: { to: z.enum(emails) } }, ({ to }) => (received.push(to), { content: [] }));
  server.registerTool("ask", {}, async ({ requestId }) => {
    const requestedSchema = { type: "object", properties: { to: { type: "string", enum: emails } } };
    received.push((await server.server.elicitInput({ message: "To whom?", requestedSchema }, { relatedRequestId: requestId })).content.to);
    return { content: [] };
  });
  server.registerPrompt("greet", { argsSchema: { to: completable(z.string(), () => emails) } }, ({ to }) => (received.push(to), { messages: [] }));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "only" });
  await server.connect(transport);
  const http = createServer((request, response) => transport.handleRequest(request, response));
  await once(http.listen(0, "127.0.0.1"), "listening");
  t.after(() => http.close().closeAllConnections());
  return `http://127.0.0.1:${http.address().port}/mcp`;
}

test("choices in a tool's schema, a form and a completion go back as the real values", async (t) => {
  const received = [];
  const second = (choices) => (assert.doesNotMatch(String(choices), /@/), choices[1]);
  await writeFile("plain-masks.yaml", "rules: {mask: {use: builtin}}");
  const client = new Client(identity, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => ({ action: "accept", content: { to: second(params.requestedSchema.properties.to.enum) } }));
  await client.connect(new StreamableHTTPClientTransport(new URL(await httpGuard(t, await mailServer(t, received), "--rules", "plain-masks.yaml"))));
  t.after(() => client.close());

  const [send] = (await client.listTools()).tools;
  await client.callTool({ name: "send", arguments: { to: second(send.inputSchema.properties.to.enum) } });
  await client.callTool({ name: "ask" });
  const { completion } = await client.complete({ ref: { type: "ref/prompt", name: "greet" }, argument: { name: "to", value: "" } });
  await client.getPrompt({ name: "greet", arguments: { to: second(completion.values) } });
  assert.deepEqual(received, [emails[1], emails[1], emails[1]]);
});
