// The guard's peak resident memory under heavy loads, with no flags, when it is told that it has 512 MiB.
// It reads /proc, so it needs Linux.
// Run with --serve, this file is also the stdio server.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { env } from "./programs.mjs";

const MB = 1_000_000;

/** @typedef {{id: number, method: string, params: {arguments?: {bytes: number, padding: string}}}} Request */

/** @type {Map<number, string>} */
const results = new Map();

// Each new value is written to the vault, so more of them would make this take many minutes.
const CUSTOMERS = 30_000;

function customer(_, row) {
  const i = row % CUSTOMERS;
  return { id: 1e6 + row, customer_name: "张三", phone: `138${1e7 + i}`, email: `user${1e6 + i}@example.com` };
}

const textBlock = (text) => [{ type: "text", text }];

/** Returns customers in about so many bytes: as CSV if that number is odd, and otherwise as JSON in both copies. @param {number} bytes */
function resultOf(bytes) {
  if (bytes % 2) {
    const rows = Array.from({ length: bytes / 52 }, customer);
    return { content: textBlock([Object.keys(rows[0]), ...rows.map(Object.values)].join("\n")) };
  }
  const rows = Array.from({ length: bytes / 202 }, customer);
  return { content: textBlock(JSON.stringify({ rows })), structuredContent: { rows } };
}

/** @param {Request} request */
function answer({ id, params: { arguments: { bytes } } }) {
  if (!results.has(bytes)) results.set(bytes, JSON.stringify(resultOf(bytes)));
  return `{"jsonrpc":"2.0","id":${id},"result":${results.get(bytes)}}`;
}

let lastID = 0;

/** @returns {Request} a call whose own size is about sent */
const call = (bytes, sent = 0) => ({
  jsonrpc: "2.0", id: ++lastID, method: "tools/call", params: { name: "rows", arguments: { bytes, padding: "and so on ".repeat(sent / 10) } },
});

function startGuard(t, args) {
  const guard = spawn("bin/userhook", ["guard", "--audit-log", "/dev/null", ...args], { env: { ...env, FC_FUNCTION_MEMORY_SIZE: "512" } });
  t.after(() => guard.kill("SIGKILL"));
  const staysUnder = (megabytes) => {
    const peak = Math.round((/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${guard.pid}/status`, "utf8"))[1] * 1024) / MB);
    t.diagnostic(`peak ${peak} MB`);
    assert.ok(peak <= megabytes, `${peak} MB`);
  };
  return { guard, staysUnder };
}

/** Each transport gives send, which resolves to the start of a call's answer. */
async function overHTTP(t, asStream) {
  // Making one in the middle of an upload would stall it, and the guard cuts off a stalled upload.
  for (const bytes of [5 * MB, 5 * MB + 1, 16 * MB, 16 * MB + 1]) answer(call(bytes));
  const http = createServer(async (request, response) => {
    const body = answer(await json(request));
    response.setHeader("Content-Type", asStream ? "text/event-stream" : "application/json");
    response.end(asStream ? `data: ${body}\n\n` : body);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  t.after(() => http.close().closeAllConnections());
  const { guard, staysUnder } = startGuard(t, ["--listen=127.0.0.1:0", `--upstream=http://127.0.0.1:${http.address().port}/mcp`]);
  let url;
  for await (const line of createInterface({ input: guard.stderr })) if ((url = /url=(\S+)/.exec(line)?.[1])) break;
  guard.stderr.resume();
  const send = async (request) => {
    let start;
    for await (const chunk of (await fetch(url, { method: "POST", body: Buffer.from(JSON.stringify(request)) })).body) start ??= Buffer.from(chunk).toString();
    return start;
  };
  return { send, staysUnder };
}

function overStdio(t) {
  const { guard, staysUnder } = startGuard(t, ["--", process.execPath, import.meta.filename, "--serve"]);
  const waiting = new Map();
  createInterface({ input: guard.stdout }).on("line", (line) => waiting.get(Number(/"id":(\d+)/.exec(line)[1]))(line.slice(0, 1000)));
  const write = async (message) => guard.stdin.write(`${JSON.stringify(message)}\n`) || once(guard.stdin.setMaxListeners(0), "drain");
  const send = (request) => new Promise((resolve) => (waiting.set(request.id, resolve), write(request)));
  return { send, write, staysUnder };
}

const times = (count, make) => Array.from({ length: count }, make);
const isMasked = (start) => start.includes("customer_name") && !start.includes("13810000000");

if (process.argv.includes("--serve")) {
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    if (request.params.arguments?.bytes && !process.stdout.write(`${answer(request)}\n`)) await once(process.stdout, "drain");
  }
} else if (process.platform === "linux") {
  for (const [name, open] of Object.entries({ JSON: (t) => overHTTP(t, false), SSE: (t) => overHTTP(t, true), stdio: overStdio })) {
    test(`${name}: sixteen results of 5 MB`, async (t) => {
      const { send, staysUnder } = await open(t);
      assert.ok((await Promise.all(times(16, () => send(call(5 * MB + 1))))).every(isMasked));
      staysUnder(300);
    });

    test(`${name}: the largest results and requests, among hundreds of others`, async (t) => {
      const { send, staysUnder } = await open(t);
      const calls = [
        ...times(4, (_, i) => call(16 * MB + (i % 2))), ...times(3, () => call(16 * MB + 1, 16 * MB)),
        ...times(8, () => call(5 * MB, MB)), ...times(400, () => call(100_000)),
      ];
      const answers = await Promise.all(calls.map(send));
      assert.deepEqual(answers.filter((start) => !isMasked(start) && !start.includes("too many calls")).map((start) => start.slice(0, 300)), []);
      t.diagnostic(`${answers.filter(isMasked).length} of ${calls.length} answered, and the rest told to try again`);
      staysUnder(512);
    });
  }

  test("stdio: 3,000 cancelled calls of 100 KB", async (t) => {
    const { send, write, staysUnder } = overStdio(t);
    for (let i = 0; i < 3000; i++) {
      await write(call(0, 100_000));
      await write({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: lastID } });
    }
    assert.ok(isMasked(await send(call(1000))));
    staysUnder(120);
  });
}
