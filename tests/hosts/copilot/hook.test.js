// `reprise-hook copilot`, in the cases that the real host cannot stage, or only slowly.
import assert from "node:assert/strict";
import { appendFileSync, statSync, truncateSync } from "node:fs";
import { test } from "node:test";
import { Sandbox } from "../../support/sandbox.js";

/** `hook` notes its call in the transcript as the host does, and returns the lines it prints. */
async function setUp(t) {
  const box = new Sandbox(t);
  await box.reprise("pin", "Use tabs.");
  const transcript = box.write("../.copilot/session-state/s1/events.jsonl", "");
  let rows = 0;
  const row = (type, data, time = new Date()) => {
    const fields = { type, data, id: `row${++rows}`, timestamp: time.toISOString() };
    appendFileSync(transcript, `${JSON.stringify(fields)}\n`);
  };
  const hook = async (event, fields) => {
    const input = { sessionId: "s1", timestamp: Date.now(), cwd: box.project, ...fields };
    row("hook.start", { hookType: event, input });
    const { code, stdout } = await box.run("reprise-hook", ["copilot", event], {
      input: JSON.stringify(input),
    });
    assert.equal(code, 0);
    return stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  };
  const prompt = () => hook("userPromptTransformed", { prompt: "Go", transformedPrompt: "Go" });
  const beginCompaction = async () => {
    await hook("preCompact");
    row("session.compaction_start", { trigger: "threshold" });
  };
  const shown = async () => JSON.parse(await box.reprise("show", "--json"));
  /** Returns a function that rewinds to before this turn. */
  const turn = (content, time) => {
    const { size } = statSync(transcript);
    row("user.message", { content }, time);
    row("assistant.message", { content: "Done." }, time);
    row("assistant.turn_end", {}, time);
    return () => truncateSync(transcript, size);
  };
  return { box, transcript, row, hook, prompt, turn, beginCompaction, shown };
}

test("whatever comes on stdin, it exits with 0 and prints nothing", async (t) => {
  const { box } = await setUp(t);
  const inputs = ["", "{", "[]", "null", '{"timestamp": 1}', '{"timestamp": 1, "sessionId": 7}'];
  for (const input of inputs) {
    for (const event of ["preToolUse", "userPromptTransformed", ""]) {
      const { code, stdout } = await box.run("reprise-hook", ["copilot", event], { input });
      assert.deepEqual([code, stdout], [0, ""]);
    }
  }
});

test("a skill that Copilot has disabled is not offered", async (t) => {
  const { box, prompt } = await setUp(t);
  for (const name of ["on", "off"]) box.skill(name, { root: ".opencode/skills" });
  box.write("../.copilot/settings.json", '{"disabledSkills": ["off"]}');
  const [{ modifiedTransformedPrompt }] = await prompt();
  assert.deepEqual(modifiedTransformedPrompt.match(/^- \w+/gm), ["- on"]);
});

test("after two failures in a row, the replay waits for a compaction's end", async (t) => {
  const { row, hook, prompt, beginCompaction, shown } = await setUp(t);
  await prompt();
  for (const outcome of ["failed", "cancelled"]) {
    await beginCompaction();
    assert.match((await hook("preToolUse")).at(-1).additionalContext, /Use tabs\./);
    row("session.compaction_complete", { success: false, outcome });
    assert.deepEqual(await hook("preToolUse"), []);
    assert.equal((await shown()).compactions, 0);
  }
  await beginCompaction();
  assert.deepEqual(await hook("preToolUse"), []);
  row("session.compaction_complete", { success: true, summaryContent: "Half done." });
  assert.match((await hook("preToolUse")).at(-1).additionalContext, /Use tabs\./);
  assert.equal((await shown()).compactions, 1);
});

test("if the daemon is dead when a replay is due, the user is told and it comes late", async (t) => {
  const { box, hook, prompt, beginCompaction } = await setUp(t);
  await prompt();
  await beginCompaction();
  await box.killDaemon();
  box.env.REPRISE_AUTOSTART = "0";
  const [line, ...more] = await hook("preToolUse");
  assert.deepEqual([line.type, more], ["progress", []]);
  assert.match(line.message, /could not restore anything yet/);
  delete box.env.REPRISE_AUTOSTART;
  assert.match((await hook("preToolUse")).at(-1).additionalContext, /Use tabs\./);
});

test("with replay.announce off there is no line for the user", async (t) => {
  const { box, hook, prompt, beginCompaction } = await setUp(t);
  box.settings("replay.announce = false");
  await prompt();
  await beginCompaction();
  assert.deepEqual((await hook("preToolUse")).map(Object.keys), [["additionalContext"]]);
});

for (const undone of [1, 30]) {
  test(`a rewind of ${undone} turns is followed, though the clock was set back`, async (t) => {
    const { box, row, hook, prompt, turn, beginCompaction, shown } = await setUp(t);
    await prompt();
    turn("Keep this.");
    await beginCompaction();
    row("session.compaction_complete", { success: true });
    const [rewind] = Array.from({ length: undone }, (_, at) => turn(`Undo ${at}.`));
    await hook("agentStop");
    rewind();
    turn(`Do this instead. ${"long ".repeat(3000)}`, new Date(Date.now() - 3_600_000));
    await hook("agentStop");
    const replay = await box.reprise("preview");
    assert.match(replay, /Keep this\.[^]*Do this instead\./);
    assert.doesNotMatch(replay, /Undo/);
    assert.equal((await shown()).compactions, 1);
  });
}

test("a compaction that no hook announced is replayed, and audit finds it too", async (t) => {
  const { box, transcript, row, prompt, turn } = await setUp(t);
  row("session.start", { context: { cwd: box.project } });
  turn("Build it.");
  row("tool.execution_start", { toolCallId: "c", toolName: "bash", arguments: { command: "mk" } });
  const result = { content: "error: none\n<shellId: 0 completed with exit code 2>" };
  row("tool.execution_complete", { toolCallId: "c", success: true, result });
  row("session.compaction_start", { trigger: "manual" });
  row("session.compaction_complete", { success: true });
  row("session.novelty", {});
  const audited = await box.reprise("audit", transcript);
  assert.match(audited, /session\.novelty/);
  for (const replay of [audited, (await prompt()).at(-1).modifiedTransformedPrompt])
    assert.match(replay, /\[failed\] mk \(exit 2\)\n {2}\| error: none\n/);
});

test("a compaction that release 0.2.0 has replayed is not replayed again", async (t) => {
  const { box, transcript, row, hook, shown } = await setUp(t);
  row("session.compaction_start", { trigger: "threshold" });
  const bookmark = {
    transcript,
    offset: statSync(transcript).size,
    reader: { started: [], is_summarizing: true },
    attempt: { began: 17, is_reported: true },
  };
  const session = { host: "copilot", id: "s1", directory: box.project, bookmark };
  await box.client.call("session.compacted", { session, key: "17" });
  assert.deepEqual(await hook("preToolUse"), []);
  row("session.compaction_complete", { success: true, summaryContent: "Half done." });
  assert.deepEqual(await hook("preToolUse"), []);
  assert.equal((await shown()).compactions, 1);
});

test("field report 85: the user is told of a replay only once its compaction has succeeded", async (t) => {
  const { row, hook, prompt, beginCompaction } = await setUp(t);
  const linesOf = async (event) => (await hook(event)).flatMap(({ message }) => message ?? []);
  await prompt();
  for (const success of [false, true]) {
    await beginCompaction();
    for (const event of ["preToolUse", "preToolUse", "agentStop"])
      assert.deepEqual(await linesOf(event), []);
    row("session.compaction_complete", { success });
    assert.match((await linesOf("preToolUse")).join(), success ? /^Reprise restored 1 pin/ : /^$/);
    assert.deepEqual(await linesOf("agentStop"), []);
  }
});

test("a truncation takes the oldest results, and what they showed comes back", async (t) => {
  const { box, row, hook, prompt } = await setUp(t);
  const bodies = ["gone", "left"].map((name) => box.skill(name));
  await prompt();
  for (const [index, toolCallId] of ["gone", "left"].entries()) {
    const path = `${box.project}/.agents/skills/${toolCallId}/SKILL.md`;
    row("assistant.message", { toolRequests: [{ toolCallId }] });
    row("tool.execution_start", { toolCallId, toolName: "view", arguments: { path } });
    row("tool.execution_complete", {
      toolCallId,
      success: true,
      result: { content: bodies[index] },
    });
  }
  for (const expected of [
    [true, false],
    [false, true],
  ]) {
    assert.deepEqual(await hook("preToolUse"), []);
    row("session.truncation", { messagesRemovedDuringTruncation: 2 });
    const { additionalContext } = (await hook("preToolUse")).at(-1);
    assert.deepEqual(
      bodies.map((body) => additionalContext.includes(body)),
      expected,
    );
  }
});

test("after the context is cleared, the pins and the user's words come back", async (t) => {
  const { row, hook, prompt, turn } = await setUp(t);
  await prompt();
  turn("Build it.");
  row("session.context_cleared", { messagesCleared: 2 });
  assert.match((await hook("preToolUse")).at(-1).additionalContext, /Use tabs\.[^]*Build it\./);
});
