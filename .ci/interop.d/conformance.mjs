// MCP's conformance suite against go-sdk's server, direct, through the guard, and through the proxy with userhook.
// Only the server mode runs: the client mode listens on all interfaces.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, readFile } from "node:fs/promises";
import { test } from "node:test";
import differences from "./differences.json" with { type: "json" };
import { conformanceServer, httpGuard, proxy, userhook } from "./programs.mjs";

// Returns each scenario's checks. The suite's exit status says less than they do.
async function run(t, route, url, revision) {
  const out = await mkdtemp("results-");
  const args = ["server", "--url", url, "--requirements", revision, "--output-dir", out];
  await once(spawn("node_modules/.bin/conformance", args, { stdio: "ignore", signal: t.signal }), "exit");
  const scenarios = new Map();
  for (const folder of await readdir(out)) {
    const checks = JSON.parse(await readFile(`${out}/${folder}/checks.json`, "utf8"));
    scenarios.set(/^server-(.*)-\d{4}-\d\d-\d\dT/.exec(folder)[1], checks.filter((check) => check.status !== "INFO"));
  }
  const count = (status) => [...scenarios.values()].flat().filter((check) => check.status === status).length;
  t.diagnostic(`${route}: ${scenarios.size} scenarios; ${count("SUCCESS")} checks passed, ${count("FAILURE")} failed`);
  assert.ok(count("SUCCESS") > 0, "the suite did not run");
  return scenarios;
}

// Returns the checks whose status is on one side only, as in a diff.
function compare(direct = [], proxied = []) {
  const only = (sign, these, those) =>
    these
      .filter((a) => !those.some((b) => a.id === b.id && a.status === b.status))
      .map((check) => `${sign}${check.id} ${check.status} ${check.errorMessage ?? ""}`);
  return [...only("-", direct, proxied), ...only("+", proxied, direct)].join("\n");
}

// The suite checks that images and audio arrive.
const keepMedia = "--media=keep";
const routes = {
  guard: (t, upstream) => httpGuard(t, upstream, keepMedia),
  "guard-emails": (t, upstream) => httpGuard(t, upstream, "--rules", "emails.yaml"),
  reduced: async (t, upstream) => proxy(t, upstream, "--hook", await userhook(t, keepMedia)),
  "raw-sse": async (t, upstream) => proxy(t, upstream, "--hook", await userhook(t, keepMedia), "--raw-sse"),
};

for (const [revision, stateless] of [["2025-11-25", false], ["2026-07-28", true]]) {
  test(`conformance, revision ${revision}`, { timeout: 600_000 }, async (t) => {
    const direct = await run(t, "direct", await conformanceServer(t, stateless), revision);
    const surprises = [];
    for (const [route, open] of Object.entries(routes)) {
      const proxied = await run(t, route, await open(t, await conformanceServer(t, stateless)), revision);
      const known = differences.filter((entry) => entry.runs.includes(`${revision} ${route}`));
      for (const scenario of new Set([...direct.keys(), ...proxied.keys(), ...known.flatMap((entry) => entry.scenarios)])) {
        const diff = compare(direct.get(scenario), proxied.get(scenario));
        const expected = known.find((entry) => entry.scenarios.includes(scenario));
        if (expected ? !diff.includes(expected.shows) : diff) {
          surprises.push(`${route}, ${scenario}: ${diff || "is listed, but does not differ"}`);
        }
      }
    }
    assert.deepEqual(surprises, []);
  });
}
