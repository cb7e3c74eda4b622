// The TypeScript client, which validates results, against a TypeScript server with a strict output schema.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { proxy, userhook } from "./programs.mjs";

const contact = { mobile: "13912345678", phone: 13812345678, email: "zhangsan@example.com", profile: "https://example.com/7" };
const outputSchema = {
  type: "object",
  additionalProperties: false,
  required: Object.keys(contact),
  properties: {
    mobile: { type: "string", pattern: "^1\\d{10}$" },
    phone: { type: "integer" },
    email: { type: "string", format: "email" },
    profile: { type: "string", format: "uri" },
  },
};

async function strictServer(t) {
  const http = createServer(async (request, response) => {
    const server = new Server({ name: "strict", version: "1.0.0" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: [{ name: "get_contact", inputSchema: { type: "object" }, outputSchema }],
    }));
    server.setRequestHandler(CallToolRequestSchema, () => ({
      content: [{ type: "text", text: JSON.stringify(contact) }],
      structuredContent: contact,
    }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.on("close", () => server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  t.after(() => http.close().closeAllConnections());
  return `http://127.0.0.1:${http.address().port}/mcp`;
}

async function getContact(url) {
  const client = new Client({ name: "interop", version: "1.0.0" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  try {
    await client.listTools();
    return await client.callTool({ name: "get_contact", arguments: {} });
  } finally {
    await client.close();
  }
}

test("the TypeScript client accepts the unmasked result", async (t) => {
  assert.deepEqual((await getContact(await strictServer(t))).structuredContent, contact);
});

for (const flags of [[], ["--raw-sse"]]) {
  test(`it accepts the masked result ${flags}`, async (t) => {
    const result = await getContact(await proxy(t, await strictServer(t), "--hook", await userhook(t), ...flags));
    const want = { ...contact, mobile: "139****5678", phone: "138****5678", email: "zh***@example.com", audit_id: result._meta.audit_id };
    assert.deepEqual(result.structuredContent, want);
    assert.deepEqual(JSON.parse(result.content[0].text), want);
  });
}

test("it rejects the masked result when POST_LIST_TOOLS is not hooked", async (t) => {
  const hooks = [{ event: "POST_CALL_TOOL", url: await userhook(t) }];
  await writeFile("hooks.json", JSON.stringify({ proxyEnabled: true, mcpProxyConfiguration: { hooks } }));
  const url = await proxy(t, await strictServer(t), "--config", "hooks.json");
  await assert.rejects(getContact(url), ({ message }) => {
    for (const complaint of [/additional properties/, /mobile must match pattern/, /phone must be integer/]) assert.match(message, complaint);
    return true;
  });
});
