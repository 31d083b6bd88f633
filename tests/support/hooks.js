// Calls `reprise-hook` as a host would.
import assert from "node:assert/strict";
import { Sandbox } from "./sandbox.js";

/** Returns `(event, fields, ...args) => the injected text`, for the session "s1". */
export function hookOf(box, host, transcript_path) {
  return async (hook_event_name, fields, ...args) => {
    const input = JSON.stringify({
      session_id: "s1",
      cwd: box.project,
      transcript_path,
      hook_event_name,
      ...fields,
    });
    const { code, stdout } = await box.run("reprise-hook", [host, ...args], { input });
    assert.equal(code, 0);
    if (hook_event_name === "PreCompact") return stdout; // Plain text, for the summarizer.
    const output = stdout && JSON.parse(stdout).hookSpecificOutput;
    return output ? (output.additionalContext ?? output.llm_request.messages[0].content) : "";
  };
}

/** A sandbox with a running daemon and an empty transcript, for the session "s1". */
export async function setUpHook(t, host) {
  const box = new Sandbox(t);
  await box.client.call("daemon.info");
  const transcript_path = box.write("transcript.jsonl", "");
  const hook = hookOf(box, host, transcript_path);
  return { box, hook, transcript: transcript_path, call: box.session("s1", { host }) };
}

/** A model request in Claude Code's transcript. */
export const usageRow = (id, input_tokens, fields) =>
  `${JSON.stringify({ type: "assistant", message: { id, usage: { input_tokens, output_tokens: 0 } }, ...fields })}\n`;
