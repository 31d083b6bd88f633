// `reprise-hook codex`, in the cases that the real host cannot stage.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { hookOf, setUpHook as setUp } from "../../support/hooks.js";

test("codex: only printing a known skill is a load", async (t) => {
  const { box, hook, call, transcript } = await setUp(t, "codex");
  for (const name of ["printed", "edited", "searched"]) box.skill(name);
  box.skill("draft", { root: "drafts" });
  await hook("UserPromptSubmit", { prompt: "Go on." });
  const cmd =
    "cd .agents/skills && sed -n '1,99p' \"printed/SKILL.md\"; sed -i s/a/b/ edited/SKILL.md; grep name searched/SKILL.md; cat ../../drafts/draft/SKILL.md";
  const { stdout: output } = await box.run("sh", ["-c", cmd]);
  for (const payload of [
    { type: "function_call", name: "exec_command", arguments: JSON.stringify({ cmd }) },
    { type: "function_call_output", output },
  ]) {
    const row = { type: "response_item", payload: { call_id: "c1", ...payload } };
    appendFileSync(transcript, `${JSON.stringify(row)}\n`);
  }
  await hook("PostToolUse", { tool_name: "Bash", tool_input: { command: cmd } });
  assert.deepEqual((await call("session.get")).loaded_skills, ["printed"]);
});

test("codex: with no transcript, one of its own skills that a prompt names is not captured", async (t) => {
  const { box, call } = await setUp(t, "codex");
  const hook = hookOf(box, "codex", null);
  box.skill("My_Own");
  box.skill("foreign", { root: ".claude/skills" });
  await hook("UserPromptSubmit", { prompt: "Why is $foreign unset? Use $My_Own." });
  assert.deepEqual((await call("session.get")).loaded_skills, ["My_Own"]);
  await hook("PostCompact");
  const replay = await hook("SessionStart", { source: "compact" });
  assert.match(replay, /whose text was not captured: My_Own\./);
  assert.doesNotMatch(replay, /Rule 1 of My_Own/);
  assert.match(await box.reprise("history"), /My_Own +not captured/);
});
