// What `reprise-hook` does alike for Claude Code, Codex and Gemini CLI.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setUpHook as setUp } from "../support/hooks.js";

const POLICIES = {
  "claude-code": { "../.claude/settings.json": '{"skillOverrides": {"off": "off"}}' },
  codex: {
    "../.codex/config.toml":
      '[[skills.config]]\nname = "off"\nenabled = false\n[projects."DIR"]\ntrust_level = "untrusted"',
  },
  "gemini-cli": {
    "../.gemini/settings.json": '// Mine.\n{"skills": {"disabled": ["OFF"]}}',
    "../.gemini/trustedFolders.json": '{"DIR": "DO_NOT_TRUST"}',
  },
};

for (const [host, files] of Object.entries(POLICIES)) {
  test(`${host}: what it has disabled or does not trust is not offered`, async (t) => {
    const { box, hook } = await setUp(t, host);
    for (const name of ["on", "off"]) box.skill(name, { root: "../.config/opencode/skills" });
    box.skill("projects", { root: ".opencode/skills" });
    for (const [file, text] of Object.entries(files))
      box.write(file, text.replace("DIR", box.project));
    const request = { llm_request: { messages: [{ role: "user", content: "Hello." }] } };
    const text =
      (await hook("UserPromptSubmit")) +
      (await hook("BeforeAgent")) +
      (await hook("BeforeModel", request));
    assert.deepEqual(
      text.match(/^- \w+/gm),
      host === "claude-code" ? ["- on", "- projects"] : ["- on"],
    );
  });

  test(`${host}: whatever comes on stdin, it exits with 0 and prints nothing`, async (t) => {
    const { box, hook } = await setUp(t, host);
    for (const input of [
      "",
      "{",
      "[]",
      "null",
      '{"session_id": 7}',
      Buffer.alloc(99, 0xff),
      "[".repeat(9999),
    ]) {
      const { code, stdout } = await box.run("reprise-hook", [host], { input });
      assert.deepEqual([code, stdout], [0, ""]);
    }
    const wrong = {
      transcript_path: "/dev/zero",
      tool_name: 1,
      tool_input: [],
      llm_request: "x",
      source: {},
    };
    for (const event of [
      "New",
      "SessionStart",
      "PostToolUse",
      "PostCompact",
      "BeforeModel",
      "AfterTool",
    ]) {
      assert.equal(await hook(event, wrong), "");
    }
  });
}
