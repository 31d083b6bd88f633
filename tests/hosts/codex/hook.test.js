// `reprise-hook codex`, in the cases that the real host cannot stage.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setUpHook as setUp } from "../../support/hooks.js";

test("codex: only printing a known skill, or naming one of its own, is a load", async (t) => {
  const { box, hook, call } = await setUp(t, "codex");
  for (const name of ["printed", "edited", "searched", "My_Own"]) box.skill(name);
  box.skill("foreign", { root: ".claude/skills" });
  box.skill("draft", { root: "drafts" });
  await hook("UserPromptSubmit", { prompt: "Why is $foreign unset? Use $My_Own." });
  const command =
    "cd .agents/skills && sed -n '1,99p' \"printed/SKILL.md\"; sed -i s/a/b/ edited/SKILL.md; grep a searched/SKILL.md; cat ../../drafts/draft/SKILL.md";
  await hook("PostToolUse", { tool_name: "Bash", tool_input: { command } });
  assert.deepEqual((await call("session.get")).loaded_skills, ["My_Own", "printed"]);
});
