// A daemon that is dead or frozen, and the spool that stands in for it.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hookOf, setUpHook, usageRow } from "../support/hooks.js";
import { count, eventually, labels, modeOf, Sandbox } from "../support/sandbox.js";

test("field report 20: spooled facts arrive in order, and their payload at the next chance", async (t) => {
  const box = new Sandbox(t);
  box.skill("alpha");
  const call = box.session();
  const offline = box.newClient({ autostart: false });
  const facts = [
    ["session.message", { text: "a secret prompt" }],
    ["skills.loaded", { name: "alpha" }],
    ["skills.loaded", { name: "since-removed" }],
    ["session.usage", { input_tokens: 90, output_tokens: 1 }],
    ["session.compacted", { at: 1_000_000 }],
  ];
  for (const [method, params] of facts) {
    assert.equal(await offline.report(method, { session: call.ref, ...params }), undefined);
  }
  const files = box.spooled().map((name) => join(box.paths.spool, name));
  assert.deepEqual(files.map(modeOf), Array(5).fill(0o600));
  assert.doesNotMatch(fs.readFileSync(files[0], "utf8"), /secret/);
  const down = await box.run("reprise", [], { env: { REPRISE_AUTOSTART: "0" } });
  assert.match(down.stderr, /no daemon is running .*5 events spooled/);

  box.write(join(box.paths.spool, "0.json"), '{"method": "daemon.stop"}');
  assert.deepEqual(labels((await call("session.pending")).injections), ["catalog", "skill:alpha"]);
  const [{ time, tokens_before }] = (await call("session.history")).compactions;
  assert.deepEqual([time, tokens_before], [1_000_000, 91]);
  assert.deepEqual(box.spooled(), ["0.rejected"]);
  assert.match(await box.reprise(), /0\.rejected: this spooled event could not be applied/);
});

const OUTAGES = {
  frozen: {
    begin: (box) => process.kill(box.daemonPid, "SIGSTOP"),
    end: (box) => process.kill(box.daemonPid, "SIGCONT"),
  },
  dead: {
    begin: (box) => ((box.env.REPRISE_AUTOSTART = "0"), box.killDaemon()),
    end: (box) => delete box.env.REPRISE_AUTOSTART,
  },
};

for (const [state, { begin, end }] of Object.entries(OUTAGES)) {
  test(`hooks return while the daemon is ${state}, and all is made good, once`, async (t) => {
    const box = new Sandbox(t);
    const body = box.skill("alpha");
    const transcript = box.write("transcript.jsonl", "");
    const hook = hookOf(box, "claude-code", transcript);
    const call = box.session("s1", { host: "claude-code" });
    await call("skills.load", { name: "alpha" });
    await hook("UserPromptSubmit");

    await begin(box);
    fs.appendFileSync(transcript, usageRow("m1", 90));
    for (const file_path of ["first", "second", "third"]) {
      assert.equal(
        await hook("PostToolUse", { tool_name: "Write", tool_input: { file_path } }),
        "",
      );
    }
    assert.equal(await hook("PreCompact"), "");
    assert.equal(await hook("SessionStart", { source: "compact" }), "");
    assert.equal(box.spooled().length, 5);

    end(box);
    await box.reprise("status");
    const text = await hook("UserPromptSubmit");
    assert.equal(count(text, body), 1);
    assert.deepEqual(text.match(/first$|second$|third$/gm), ["first", "second", "third"]);
    assert.equal(await hook("UserPromptSubmit"), "");
    const { epoch, usage } = await call("session.get");
    assert.deepEqual([epoch, usage.input_tokens, box.spooled()], [1, 90, []]);
  });
}

test("field report 103: a frozen daemon costs one timeout, and Gemini CLI keeps its pins", async (t) => {
  const { box, hook, call } = await setUpHook(t, "gemini-cli");
  await box.reprise("pin", "Never push to main.");
  await call("pins.set", { text: "Leave the schema alone." });
  const llm_request = { messages: [{ role: "user", content: "Hello" }] };
  const pinsIn = (text) => text.match(/Never push to main|Leave the schema alone/g)?.length;
  const timed = async (action) => {
    const began = performance.now();
    await action();
    return performance.now() - began;
  };
  const request = async () => assert.equal(pinsIn(await hook("BeforeModel", { llm_request })), 2);
  const plugin = box.newClient({ payloadTimeout: 2000 });
  const actions = [
    request,
    () => hookOf(box, "claude-code")("UserPromptSubmit"),
    () => plugin.report("session.message", { session: box.session().ref }),
  ];
  await request();

  process.kill(box.daemonPid, "SIGSTOP");
  const timeout = 1800;
  assert.ok((await timed(request)) >= timeout);
  for (const action of actions) {
    // Each would take a whole timeout if it waited for an answer, however fast the machine is.
    const times = [await timed(action), await timed(action), await timed(action)];
    assert.ok(Math.min(...times) < timeout, `${action}: ${times}`);
    t.diagnostic(`${Math.round(Math.min(...times))} ms`);
  }

  process.kill(box.daemonPid, "SIGCONT");
  await eventually(() => !fs.existsSync(box.paths.unanswered));
  await box.reprise("status");
  await request();
  assert.ok(await actions[2]());
});

test("a request that a frozen daemon reads after hundreds of later ones counts once", async (t) => {
  const box = new Sandbox(t);
  const call = box.session();
  await call("session.message");
  process.kill(box.daemonPid, "SIGSTOP");
  const hasty = box.newClient({ timeout: 5 });
  for (let i = 0; i < 300; i++) {
    await hasty.report("session.usage", { session: call.ref, input_tokens: 1, output_tokens: 0 });
  }
  process.kill(box.daemonPid, "SIGCONT");
  assert.equal((await call("session.get")).usage.input_tokens, 300);
});

test("a spooled fact counts once, even if its file outlives the daemon that applied it", async (t) => {
  const box = new Sandbox(t);
  const call = box.session();
  const params = { session: call.ref, input_tokens: 5, output_tokens: 0 };
  for (let round = 0; round < 2; round++) {
    box.write(join(box.paths.spool, "1.json"), JSON.stringify({ method: "session.usage", params }));
    assert.equal((await call("session.get")).usage.input_tokens, 5);
    assert.deepEqual(box.spooled(), []);
  }
});

const FILLINGS = {
  "10,000 files": (spool) => {
    for (let i = 0; i < 10_000; i++) fs.writeFileSync(join(spool, `${i}.json`), "");
  },
  "64 MiB": (spool) => {
    fs.writeFileSync(join(spool, "0.json"), "");
    fs.truncateSync(join(spool, "0.json"), 64 << 20);
  },
};

for (const [cap, fill] of Object.entries(FILLINGS)) {
  test(`neither client spools past ${cap}`, async (t) => {
    const box = new Sandbox(t, { REPRISE_AUTOSTART: "0" });
    const report = async () => {
      const before = box.spooled().length;
      await hookOf(box, "claude-code")("PreCompact");
      await box.client.report("session.compacting", { session: box.session().ref });
      return box.spooled().length - before;
    };
    assert.equal(await report(), 2);
    fill(box.paths.spool);
    assert.equal(await report(), 0);
    assert.match(box.client.lastFailure, /not spooled: .*the spool is full/);
  });
}
