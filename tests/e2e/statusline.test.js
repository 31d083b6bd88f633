import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { Sandbox } from "../support/sandbox.js";

async function line(box, input, env) {
  const text = typeof input === "object" ? JSON.stringify(input) : input;
  const { code, stdout, stderr } = await box.run("reprise", ["statusline"], { input: text, env });
  assert.deepEqual([code, stderr], [0, ""]);
  return stdout;
}

const filled = (used_percentage, context_window_size = 200_000) => ({
  session_id: "s1",
  context_window: { used_percentage, context_window_size },
});

test("it has the fill, the counts, and a warning before a compaction", async (t) => {
  const box = new Sandbox(t);
  const call = box.session("s1", { host: "claude-code" });
  const report = (context_window, compacts_at) =>
    box.session("s1", { host: "claude-code", context_window, compacts_at })("session.resumed");
  await report(200_000, 167_000);
  box.skill("lint");
  await call("skills.loaded", { name: "lint" });
  await box.reprise("pin", "Use tabs.");
  await box.reprise("pin", "--global", "Be brief.");
  await call("session.compacted");
  await call("session.usage", { input_tokens: 20_000, output_tokens: 0 });
  const counts = "1 compaction, 1 skill, 2 pins\n";
  assert.equal(await line(box, filled(41.7)), `41% full, ${counts}`);
  assert.equal(await line(box, filled(75)), `75% full (compacts soon), ${counts}`);
  for (const input of ["", "not JSON", filled(null)])
    assert.equal(await line(box, input), `10% full, ${counts}`);
  assert.equal(await line(box, { ...filled(3), session_id: "new" }), "3% full\n");
  await report(1_000_000, 0);
  assert.equal(await line(box, filled(20, 1_000_000)), `20% full, ${counts}`);
});

test("a context that has outgrown the supposed window is told in tokens", async (t) => {
  const box = new Sandbox(t);
  const call = box.session("s1", { host: "claude-code" });
  await call("session.usage", { input_tokens: 450_000, output_tokens: 0 });
  assert.equal(await line(box, ""), "450k tokens\n");
  assert.equal(await line(box, filled(45, 1_000_000)), "45% full\n");
  for (const command of ["status", "sessions", "show"])
    assert.doesNotMatch(await box.reprise(command), /\d%(?!\))/);
});

test("it starts no daemon, and waits neither for one nor for its input", async (t) => {
  const box = new Sandbox(t);
  assert.equal(await line(box, ""), "");
  assert.equal(await line(box, filled(41)), "41% full\n");
  assert.ok(!existsSync(box.state));

  await box.session()("session.usage", { input_tokens: 20_000, output_tokens: 0 });
  const endless = await box.run("bash", ["-c", "mkfifo in; reprise statusline <>in"]);
  assert.equal(endless.stdout, "10% full\n");
  process.kill(box.daemonPid, "SIGSTOP");
  assert.equal(await line(box, filled(41)), "41% full\n");
});

test("connect --statusline adds one, and never replaces the user's", async (t) => {
  const box = new Sandbox(t);
  const file = box.write("../.claude/settings.json", '{"model": "opus"}\n');
  const statusLine = () => JSON.parse(readFileSync(file, "utf8")).statusLine;
  await box.reprise("connect", "claude-code");
  assert.equal(statusLine(), undefined);
  await box.reprise("connect", "claude-code", "--statusline");
  await box.reprise("connect", "claude-code");
  const input = JSON.stringify(filled(41));
  assert.equal((await box.run("sh", ["-c", statusLine().command], { input })).stdout, "41% full\n");
  await box.reprise("disconnect");
  assert.equal(readFileSync(file, "utf8"), '{"model": "opus"}\n');

  const own = { type: "command", command: "reprise statusline | cowsay" };
  box.write(file, JSON.stringify({ statusLine: own }));
  assert.match(
    await box.reprise("connect", "claude-code", "--statusline"),
    /own status line stays/,
  );
  await box.reprise("disconnect");
  assert.deepEqual(statusLine(), own);
});
