// `reprise-hook copilot`, in the cases that the real host cannot stage, or only slowly.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { Sandbox } from "../../support/sandbox.js";

/** `hook` notes its call in the transcript as the host does, and returns the lines it prints. */
async function setUp(t) {
  const box = new Sandbox(t);
  await box.reprise("pin", "Use tabs.");
  const transcript = box.write("../.copilot/session-state/s1/events.jsonl", "");
  let rows = 0;
  const row = (type, data) => {
    const fields = { type, data, id: `row${++rows}`, timestamp: new Date().toISOString() };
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
  return { box, row, hook, prompt, beginCompaction, shown };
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
