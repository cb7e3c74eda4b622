// What the guard must leave working, tried with the TypeScript SDK and the official MCP Apps examples.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";
import { discoverOAuthProtectedResourceMetadata } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { mcpAuthMetadataRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ElicitRequestSchema, ListToolsRequestSchema, UrlElicitationRequiredError } from "@modelcontextprotocol/sdk/types.js";
import express from "express";
import { env, httpGuard, reference } from "./programs.mjs";

const identity = { name: "interop", version: "1.0.0" };
const contact = { mobile: "13912345678" };
const outputSchema = { type: "object", additionalProperties: false, properties: { mobile: { type: "string", pattern: "^1\\d{10}$" } } };
const signIn = { mode: "url", elicitationId: "e1", message: "Sign in", url: "https://example.com/login?session=Zx81kQm2Lp90aBcD4eF7" };
const maskMobiles = "rules: [{mask: {path: $.mobile, with: phone}}]";

/** @returns {Promise<string>} the origin at which app is served */
async function listen(t, app) {
  const http = app.listen(0, "127.0.0.1");
  await once(http, "listening");
  t.after(() => http.close().closeAllConnections());
  return `http://127.0.0.1:${http.address().port}`;
}

/** A server for one session, which does not itself announce changes to its tools. */
async function contactServer(t) {
  const server = new Server(identity, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ name: "get_contact", inputSchema: { type: "object" }, outputSchema }] }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId }) => {
    if (params.name === "refuse") throw new UrlElicitationRequiredError([signIn]);
    if (params.name === "ask") await server.elicitInput(signIn, { relatedRequestId: requestId });
    return { content: [], structuredContent: contact };
  });
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "only" });
  await server.connect(transport);
  return `${await listen(t, express().all("/mcp", (request, response) => transport.handleRequest(request, response)))}/mcp`;
}

async function connect(t, url, client = new Client(identity)) {
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  t.after(() => client.close());
  await client.listTools();
  return client;
}

/** @returns {[Client, Promise<{name: string}[]>]} a client that follows changes to the tools, and the next list that it gets */
function follower() {
  const { promise, resolve } = Promise.withResolvers();
  return [new Client(identity, { listChanged: { tools: { debounceMs: 0, onChanged: (_, tools) => resolve(tools) } } }), promise];
}

test("over HTTP, a connected client gets the schema that new rules need", { timeout: 30_000 }, async (t) => {
  await writeFile("reload-http.yaml", "rules: [{deny: none}]");
  const [client, relisted] = follower();
  await connect(t, await httpGuard(t, await contactServer(t), "--rules", "reload-http.yaml"), client);
  await writeFile("reload-http.yaml", maskMobiles);
  await relisted;
  assert.equal((await client.callTool({ name: "get_contact" })).structuredContent.mobile, "139****5678");
});

test("on stdio, a connected client learns of a tool that new rules hide", { timeout: 30_000 }, async (t) => {
  await writeFile("reload-stdio.yaml", "rules: [{deny: none}]");
  const [client, relisted] = follower();
  await reference(t, { server: "memory", guard: ["--rules", "reload-stdio.yaml"], client });
  await writeFile("reload-stdio.yaml", "rules: [{allow: read_graph}]");
  assert.deepEqual((await relisted).map(({ name }) => name), ["read_graph"]);
});

test("a schema cached in shadow mode accepts masked results afterwards", async (t) => {
  await writeFile("shadow.yaml", maskMobiles);
  const upstream = await contactServer(t);
  let target = await httpGuard(t, upstream, "--rules", "shadow.yaml", "--shadow");
  const client = new Client(identity);
  await client.connect(new StreamableHTTPClientTransport(new URL(target), { fetch: (_, init) => fetch(target, init) }));
  t.after(() => client.close());
  await client.listTools();
  assert.deepEqual((await client.callTool({ name: "get_contact" })).structuredContent, contact);
  target = await httpGuard(t, upstream, "--rules", "shadow.yaml");
  assert.equal((await client.callTool({ name: "get_contact" })).structuredContent.mobile, "139****5678");
});

test("a sign-in link reaches the person whole", async (t) => {
  const client = new Client(identity, { capabilities: { elicitation: { url: {} } } });
  const links = [];
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => (links.push(params.url), { action: "accept" }));
  await connect(t, await httpGuard(t, await contactServer(t)), client);
  await client.callTool({ name: "ask" });
  await client.callTool({ name: "refuse" }).catch((error) => links.push(error.elicitations[0].url));
  assert.deepEqual(links, [signIn.url, signIn.url]);
});

for (const publicPath of ["/mcp", "/api/v1/mcp"]) {
  test(`OAuth discovery and its preflight work at ${publicPath}`, async (t) => {
    const app = express();
    const resource = new URL(publicPath, await httpGuard(t, `${await listen(t, app)}/api/v1/mcp`));
    const issuer = "https://login.example.com";
    const oauthMetadata = { issuer, authorization_endpoint: `${issuer}/a`, token_endpoint: `${issuer}/t`, response_types_supported: ["code"] };
    app.use(mcpAuthMetadataRouter({ oauthMetadata, resourceServerUrl: resource }));
    assert.equal((await discoverOAuthProtectedResourceMetadata(resource)).resource, resource.href);
    const preflight = await fetch(new URL(`/.well-known/oauth-protected-resource${publicPath}`, resource), {
      method: "OPTIONS",
      headers: { Origin: "http://localhost:6274", "Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "mcp-protocol-version" },
    });
    assert.deepEqual([preflight.status, preflight.headers.get("access-control-allow-headers")], [204, "mcp-protocol-version"]);
  });
}

for (const server of ["basic-react", "customer-segmentation"]) {
  test(`the app of ${server} arrives unchanged`, async (t) => {
    const read = async (guard) => {
      const client = await reference(t, { server, args: ["--stdio"], guard });
      const { _meta } = (await client.listTools()).tools.find((tool) => tool._meta?.ui?.resourceUri);
      return JSON.stringify([_meta, await client.readResource({ uri: _meta.ui.resourceUri })]);
    };
    assert.ok((await read([])) === (await read()), "the guard changed it");
  });
}

test("a client that never reads standard error is still served", { timeout: 60_000 }, async (t) => {
  const chatty = "setInterval(() => process.stderr.write('log line\\n'.repeat(1000)), 5).unref()";
  const server = ["--import", `data:text/javascript,${chatty}`, "node_modules/@modelcontextprotocol/server-everything/dist/index.js"];
  const client = new Client(identity);
  const transport = new StdioClientTransport({ command: "bin/userhook", args: ["guard", "--", process.execPath, ...server], env, stderr: "pipe" });
  await client.connect(transport);
  t.after(() => {
    transport.stderr.resume(); // the SDK's close waits for the end of this stream
    return client.close();
  });
  for (let i = 0; i < 1000; i++) assert.ok(!(await client.callTool({ name: "echo", arguments: { message: "hello" } })).isError, `call ${i}`);
});
