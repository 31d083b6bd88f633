// `reprise usage`.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { setUpHook } from "../support/hooks.js";
import { Sandbox } from "../support/sandbox.js";

async function usage(box, TZ, ...args) {
  const { stdout } = await box.run("reprise", ["usage", "--json", ...args], { env: { TZ } });
  return JSON.parse(stdout);
}

const inputsBy = (report, key) => report[`${key}s`].map((it) => [it[key], it.input_tokens]);

test("it adds up by the user's days, by project, by host and by model", async (t) => {
  const box = new Sandbox(t);
  const other = join(box.home, "other");
  const request = (time, input_tokens, model) => {
    const at = Date.parse(`2026-03-${time}:00Z`);
    return { key: time, at, input_tokens, cached_tokens: 50, output_tokens: 7, model };
  };
  const requests = [request("01T18:29", 100, "big"), request("01T18:31", 200)];
  await box.session("s1", { host: "codex", model: "small" })("session.requests", { requests });
  await box.session("fork", { host: "codex" })("session.requests", { requests });
  await box.session("s2", { directory: other })("session.requests", {
    requests: [request("05T12:00", 400)],
  });

  const report = await usage(box, "IST-5:30");
  assert.deepEqual(report.total, {
    requests: 3,
    input_tokens: 700,
    cached_tokens: 150,
    output_tokens: 21,
    compactions: 0,
    injected_tokens: 0,
  });
  const days = ["2026-03-01", "2026-03-02", "2026-03-05"];
  assert.deepEqual(inputsBy(report, "day"), [
    [days[0], 100],
    [days[1], 200],
    [days[2], 400],
  ]);
  assert.deepEqual(inputsBy(report, "project"), [
    [other, 400],
    [box.project, 300],
  ]);
  assert.deepEqual(inputsBy(report, "host"), [
    ["codex", 300],
    ["test", 400],
  ]);
  assert.deepEqual(inputsBy(report, "model"), [
    ["big", 100],
    ["small", 200],
    ["unknown", 400],
  ]);
  assert.deepEqual(inputsBy(await usage(box, "UTC"), "day"), [
    [days[0], 300],
    [days[2], 400],
  ]);
  assert.equal((await usage(box, "IST-5:30", "--since", days[1])).total.input_tokens, 600);
  assert.match(await box.reprise("usage"), /^ +2 +300 +100 +14 +0 +0 {2}Codex$/m);
  assert.match(await box.reprise("usage", "--since", "7d"), /No requests/);
  for (const since of ["2026-02-30", "soon", "d", "", "-1d"]) {
    const { code, stderr } = await box.run("reprise", ["usage", `--since=${since}`]);
    assert.notEqual(code, 0, since);
    assert.match(stderr, /--since/);
  }
});

test("it counts compactions, and what Reprise has really injected", async (t) => {
  const box = new Sandbox(t);
  const call = box.session("s1", { model: { providerID: "acme", modelID: "m1" } });
  box.skill("lint");
  const replays = [await call("session.message")];
  await call("skills.loaded", { name: "lint" });
  await call("session.usage", { input_tokens: 100, output_tokens: 1 });
  replays.push(await call("session.compacted", { key: "c1" }));
  await call("session.compacted", { key: "c2", deliver: false });
  const tokens = replays.flatMap((it) => it.injections).reduce((sum, it) => sum + it.tokens, 0);
  const { models } = await usage(box, "UTC", "--since", "1h");
  assert.deepEqual(
    models.map((it) => [it.model, it.compactions, it.injected_tokens]),
    [["m1", 2, tokens]],
  );
});

test("a request of several iterations has the context of its last main one", async (t) => {
  const { hook, transcript, call } = await setUpHook(t, "claude-code");
  await hook("UserPromptSubmit");
  const pass = (type, input_tokens) => ({ type, input_tokens, output_tokens: 100 });
  const iterations = [pass("message", 59_000), pass("message", 59_900), pass("advisor_message", 9)];
  const message = { id: "m1", usage: { input_tokens: 118_900, output_tokens: 200, iterations } };
  appendFileSync(transcript, `${JSON.stringify({ type: "assistant", message })}\n`);
  await hook("Stop");
  const { context_tokens, input_tokens } = (await call("session.get")).usage;
  assert.deepEqual([context_tokens, input_tokens], [60_000, 118_900]);
  assert.equal((await call("session.timeline")).requests[0].tokens, 60_000);
});
