// Starts the built programs on loopback, each until the end of a test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

// The guard keeps its key under HOME or XDG_CONFIG_HOME, which must not be the user's own.
export const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(MCPHOOK|FC)_/.test(name))),
  HOME: process.cwd(),
  XDG_CONFIG_HOME: process.cwd(),
};

async function start(t, name, args, ready) {
  const child = spawn(`bin/${name}`, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => child.kill("SIGKILL"));
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  while (child.exitCode === null && child.signalCode === null) {
    const url = await ready(log);
    if (url) return url;
    await sleep(20);
  }
  throw new Error(`${name} exited:\n${log}`);
}

const loggedURL = (log) => /is listening" url=(\S+)\s/.exec(log)?.[1];

export const userhook = (t, ...args) => start(t, "userhook", ["--listen=127.0.0.1:0", ...args], loggedURL);

export const httpGuard = (t, upstream, ...args) =>
  start(t, "userhook", ["guard", "--listen=127.0.0.1:0", "--upstream", upstream, ...args], loggedURL);

// Connects client to one of npm's reference servers over stdio: through a guard with those flags or, with none, direct.
export async function reference(t, { server, args = [], variables = {}, guard, client = new Client({ name: "interop", version: "1.0.0" }) }) {
  const line = [process.execPath, `node_modules/@modelcontextprotocol/server-${server}/dist/index.js`, ...args];
  const [command, ...rest] = guard ? ["bin/userhook", "guard", ...guard, "--", ...line] : line;
  await client.connect(new StdioClientTransport({ command, args: rest, env: { ...env, ...variables }, stderr: "ignore" }));
  t.after(() => client.close());
  await client.listTools(); // so that it checks results against their schemas
  return client;
}

export const proxy = (t, upstream, ...args) =>
  start(t, "proxy-stub", ["--listen=127.0.0.1:0", "--upstream", upstream, ...args], loggedURL);

// This server does not say which port it got, so one is picked for it.
export async function conformanceServer(t, stateless) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return start(t, "everything-server", [`-http=127.0.0.1:${port}`, `-stateless=${stateless}`], () => {
    const socket = connect(port, "127.0.0.1");
    return once(socket, "connect")
      .then(() => `http://127.0.0.1:${port}/mcp`, () => undefined)
      .finally(() => socket.destroy());
  });
}
