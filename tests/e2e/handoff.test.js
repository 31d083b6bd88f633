// When the daemon asks for a compaction, and what it accepts as one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { labels, Sandbox, SOURCE } from "../support/sandbox.js";

const MINUTE = 60_000;

/** `usage(tokens, minute)` reports at a chosen time, counted from an hour ago. */
function setUp(t, fields) {
  const box = new Sandbox(t);
  box.skill("alpha");
  const call = box.session("s1", fields);
  const at = (minute) => Date.now() - 60 * MINUTE + Math.round(minute * MINUTE);
  const report = (tokens, minute = 0, more) =>
    call("session.usage", {
      input_tokens: tokens,
      output_tokens: 0,
      more_work: true,
      at: at(minute),
      ...more,
    });
  const usage = async (...args) => (await report(...args)).action;
  return { box, call, at, report, usage };
}

test("it compacts at the limit, with more work, and with none under way", async (t) => {
  const { report, usage } = setUp(t);
  assert.equal(await usage(199_999), "none");
  assert.equal(await usage(200_000, 0, { more_work: false }), "none");
  assert.equal(await usage(200_000, 0, { more_work: undefined }), "none");
  assert.equal(await usage(200_000, 0, { deliver: false }), "none");
  assert.deepEqual((await report(200_000)).summarizer, {
    command: ["lectic", "--format", "clean"],
    prompt: readFileSync(join(SOURCE, "config/summary-prompt.txt"), "utf8"),
    timeout_s: 120,
  });
  assert.equal(await usage(200_001, 1), "none");
});

test("an attempt ends at its time limit, and is then in the history", async (t) => {
  const { call, usage } = setUp(t);
  await usage(200_000);
  assert.equal(await usage(200_000, 2.1), "compact");
  assert.match((await call("session.history")).failures[0].reason, /no result within 120 s/);
});

test("the limit is by host and by model, and under a known window", async (t) => {
  const { box } = setUp(t);
  box.settings(
    `[compaction.models]\n"big-*" = 900000\n"big-slow*" = 50000\n[hosts.other.compaction]\nlimit_tokens = 1000\n`,
  );
  const limit = async (fields) =>
    (
      await box.session(JSON.stringify(fields), fields)("session.usage", {
        input_tokens: 1,
        output_tokens: 1,
      })
    ).limit;
  assert.equal(await limit({ model: "plain" }), 200_000);
  assert.equal(await limit({ host: "other" }), 1000);
  assert.equal(await limit({ model: { modelID: "big-1" } }), 900_000);
  assert.equal(await limit({ model: "Big-Slow-2" }), 50_000);
  assert.equal(await limit({ model: "big-1", context_window: 100_000 }), 80_000);
});

test("after a failure it backs off, for longer each time, in that session only", async (t) => {
  const { box, call, at, usage } = setUp(t);
  const fail = (minute) => call("session.compaction_failed", { reason: "no key", at: at(minute) });
  await usage(200_000);
  await fail(0);
  assert.equal(await usage(250_000, 0.4), "none");
  assert.equal(await usage(250_000, 0.6), "compact");
  await fail(0.6);
  await box.killDaemon();
  assert.equal(await usage(250_000, 1.5), "none");
  const other = await box.session("s2")("session.usage", {
    input_tokens: 200_000,
    output_tokens: 0,
    more_work: true,
  });
  assert.equal(other.action, "compact");
  assert.equal(await usage(250_000, 1.7), "compact");
});

test("it does not loop when a compaction did not get under the limit", async (t) => {
  const { box, call, usage } = setUp(t);
  await usage(200_000);
  await call("session.compacted", { handoff: "Long." });
  for (const tokens of [210_000, 220_000, 314_999]) assert.equal(await usage(tokens, 30), "none");
  assert.match(await box.reprise("status"), /did not get under the limit/);
  assert.equal(await usage(315_000, 30), "compact");
  await call("session.compacted", { handoff: "Short." });
  await usage(5000, 31);
  assert.equal(await usage(200_000, 31), "compact");
});

test("a hand-off comes first, whatever the budget, and is stored", async (t) => {
  const { box, call, usage } = setUp(t, { context_window: 1000 });
  await call("skills.load", { name: "alpha" });
  await usage(900);
  const summary = "Words. ".repeat(500).trim();
  const { injections } = await call("session.compacted", { handoff: summary });
  assert.deepEqual(labels(injections), ["handoff", "catalog", "notice"]);
  assert.match(
    injections[0].text,
    /^\*\*Context compacted at 900 tokens\.\*\*\n.+\n<summary>\nWords.*\n<\/summary>\n.+$/,
  );
  assert.equal(await box.reprise("history", "--summary"), `${summary}\n`);
});

test("a blank or oversized hand-off is refused, and the session stays as it was", async (t) => {
  const { call } = setUp(t);
  await call("skills.load", { name: "alpha" });
  const before = await call("session.get");
  for (const handoff of ["", " \n\t\u00a0", "x".repeat(256 * 1024 + 1)]) {
    await assert.rejects(call("session.compacted", { key: "c1", handoff }), { code: -32004 });
  }
  assert.deepEqual(await call("session.get"), before);
  assert.equal(
    (await call("session.compacted", { key: "c1", handoff: "x".repeat(256 * 1024) })).epoch,
    1,
  );
});

test("an unanswered hand-off is spooled as a failure, and counts for nothing if it arrives", async (t) => {
  const { box, call } = setUp(t);
  await call("skills.load", { name: "alpha" });
  process.kill(box.daemonPid, "SIGSTOP");
  const params = { session: call.ref, key: "c1", handoff: "A summary." };
  assert.equal(await box.client.report("session.compacted", params, { timeout: 50 }), undefined);
  process.kill(box.daemonPid, "SIGCONT");
  const { epoch, failure } = await call("session.get");
  assert.deepEqual([epoch, failure.reason], [0, "the daemon did not answer the hand-off"]);

  await call("session.compacted", { key: "c2", handoff: "Never shown.", deliver: false });
  await call("session.compaction_failed", { reason: "no reset", compaction_key: "c2" });
  assert.equal((await call("session.history")).compactions[0].undone, true);
  assert.deepEqual((await call("session.pending")).injections, []);
});

test("a hand-off that arrives after its failure carries off nothing that is owed", async (t) => {
  const { call } = setUp(t);
  await call("skills.load", { name: "alpha", deliver: false });
  await call("session.compaction_failed", { reason: "no answer", compaction_key: "c1" });
  const late = await call("session.compacted", { key: "c1", handoff: "A summary." });
  assert.deepEqual([late.repeat, late.injections], [true, []]);
  assert.deepEqual(labels((await call("session.pending")).injections), ["skill:alpha"]);
});

test("the prompt can be replaced, and a missing one is reported", async (t) => {
  const { box } = setUp(t);
  box.settings('compaction.prompt_file = "mine.txt"\n[hosts.lectik.replay]');
  const prompt = async () => (await box.client.call("compaction.summarizer")).prompt;
  assert.match(await prompt(), /Objective/);
  assert.match(await box.reprise(), /mine\.txt: No such file[^]*did you mean "lectic"/);
  box.write("../.config/reprise/mine.txt", "\ufeffBe brief.\r\n");
  assert.equal(await prompt(), "Be brief.\n");
});

test("the example of docs/protocol.md works", async (t) => {
  const { box } = setUp(t);
  const page = readFileSync(join(SOURCE, "docs/protocol.md"), "utf8");
  const example = /^```js\n([^]*?)^```/m
    .exec(page)[1]
    .replace("reprise-client", join(SOURCE, "client/js/index.js"));
  const host = `
    const context = ["An old message."];
    await onMessage(context, "m1");
    await loadSkill(context, "alpha");
    await onAnswer(context, "a1", { input: 200_000, output: 9, toolsPending: true });
    console.log(context.join("\\n"));`;
  const run = async (summarizer) => {
    box.settings(`compaction.summarizer = ${JSON.stringify(summarizer)}`);
    const { stdout, stderr } = await box.run("node", [box.write("host.mjs", example + host)]);
    await box.reprise("forget", "my-agent:42");
    return stdout + stderr;
  };
  const compacted = await run(["grep", "-c", "An old message"]);
  assert.match(
    compacted,
    /^\*\*Context compacted at 200009 [^]*<summary>\n1\n[^]*- alpha: [^]*End of alpha/,
  );
  assert.match(await run(["false"]), /^An old message[^]*End of alpha/);
});
