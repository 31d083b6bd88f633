// Other agents that run the hooks of Claude Code or Copilot CLI. The inputs of Cursor and VS Code
// follow their documents; tests/hosts/copilot/callers.test.js has real programs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../support/sandbox.js";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact"];
const TIME = "2026-02-09T10:30:00.000Z";

const FOREIGN = {
  Cursor: { conversation_id: "s1", cursor_version: "2.4.7", transcript_path: null },
  "VS Code": { timestamp: TIME, transcript_path: "/code/copilot-chat/transcripts/s1.jsonl" },
  "VS Code with no transcript": { timestamp: TIME, sessionId: "s1" },
};

/** What the hook prints at each event, and the hosts of the sessions that are then known. */
async function play(t, host, fields, env) {
  const box = new Sandbox(t);
  await box.reprise("pin", "Use tabs.");
  let printed = "";
  for (const event of EVENTS) {
    const usual = { session_id: "s1", cwd: box.project, hook_event_name: event, prompt: "Go" };
    const input = JSON.stringify({ ...usual, ...fields });
    const args = host === "copilot" ? [host, event.replace(/./, (it) => it.toLowerCase())] : [host];
    const { code, stdout, stderr } = await box.run("reprise-hook", args, { input, env });
    assert.deepEqual([code, stderr], [0, ""]);
    printed += stdout;
  }
  const { sessions } = await box.client.call("session.list");
  return { printed, hosts: sessions.map((it) => it.host), spooled: box.spooled() };
}

for (const [title, fields] of Object.entries(FOREIGN)) {
  for (const host of ["claude-code", "copilot"]) {
    test(`the hook of ${host} does nothing for ${title}`, async (t) => {
      assert.deepEqual(await play(t, host, fields), { printed: "", hosts: [], spooled: [] });
    });
  }
}

for (const [title, fields, env] of [
  ["in Copilot's shell", {}, { COPILOT_CLI: "1", COPILOT_AGENT_SESSION_ID: "other" }],
  ["in Cursor's terminal", {}, { CURSOR_VERSION: "2.4.7", TERM_PROGRAM: "vscode" }],
  ["if it gives a time", { timestamp: TIME, transcript_path: "/any/projects/-p/s1.jsonl" }],
]) {
  test(`Claude Code is served ${title}`, async (t) => {
    const { printed, hosts } = await play(t, "claude-code", fields, env);
    assert.match(printed, /Use tabs\./);
    assert.deepEqual(hosts, ["claude-code"]);
  });
}
