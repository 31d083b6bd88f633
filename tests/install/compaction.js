// What every way of installing must be good for.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { count } from "../support/sandbox.js";

/** Plays Claude Code's part: runs the hooks that `reprise connect` wrote, and checks the replay. */
export async function takeSessionThroughCompaction(user) {
  // In a folder that Claude Code does not know, so it restores none of it by itself.
  const body = user.skill("release", { size: 3000 });
  const file_path = join(user.project, ".agents/skills/release/SKILL.md");
  await user.connect("claude-code");
  const { hooks } = JSON.parse(readFileSync(join(user.home, ".claude/settings.json"), "utf8"));
  const fire = async (hook_event_name, fields) => {
    const event = { session_id: "s1", cwd: user.project, hook_event_name, ...fields };
    let context = "";
    for (const { command } of hooks[hook_event_name].flatMap((group) => group.hooks)) {
      const { stdout } = await user.run("sh", ["-c", command], { input: JSON.stringify(event) });
      // Before a compaction, a hook prints plain instructions for the summary.
      const isText = !stdout || hook_event_name === "PreCompact";
      context += isText ? stdout : JSON.parse(stdout).hookSpecificOutput.additionalContext;
    }
    return context;
  };

  assert.match(await fire("UserPromptSubmit", { prompt: "Hello." }), /Does the release job/);
  assert.equal(statSync(`/proc/${user.daemonPid}`).uid, user.uid);
  assert.notEqual(user.uid, 0);

  const tool_response = { file: { content: readFileSync(file_path, "utf8") } };
  await fire("PostToolUse", { tool_name: "Read", tool_input: { file_path }, tool_response });
  await fire("PreCompact");
  assert.equal(count(await fire("SessionStart", { source: "compact" }), body), 1);
  assert.equal(count(await fire("UserPromptSubmit", { prompt: "Go on." }), body), 0);
  assert.match(await user.reprise("history"), /release/);
}
