import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";

import { ClaudeCode } from "./driver.js";

test("a repeated call meets the host's own check and the user's own hook", async (t) => {
  const agent = new ClaudeCode(t);
  const script = '#!/bin/sh\ngrep -q "touch hooked" || exit 0\necho MARK_HOOK >&2\nexit 2\n';
  const command = agent.box.write("../guard.sh", script, 0o755);
  await agent.configure({
    permissions: { defaultMode: "default", allow: ["Bash(touch hooked)"] },
    hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] },
  });
  await agent.box.reprise("pin", "Think first.", "--before-command", "touch *");
  const steps = ["touch asked", "touch asked", "touch hooked"].map((it) => agent.shell(it));
  const { text } = (await agent.say(steps)).at(-1);
  assert.match(text, /Decide again[^]*MARK_HOOK/);
  for (const name of ["asked", "hooked"]) assert.ok(!existsSync(`${agent.box.project}/${name}`));
});
