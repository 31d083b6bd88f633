// The real Claude Code in a sandbox, fed by lines of JSON, with a mock model.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Driver, installed } from "../driver.js";
import { MockAnthropic } from "./mock.js";

const OFFLINE = {
  ANTHROPIC_API_KEY: "x",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_AUTOUPDATER: "1",
  CLAUDE_CODE_AUTO_COMPACT_WINDOW: "200000",
};

export class ClaudeCode extends Driver {
  host = "claude-code";
  skillRoot = ".claude/skills";
  skillPrefix = "/";

  constructor(t, env) {
    super(t, new MockAnthropic(), { ...OFFLINE, ...env });
    this.configFolder = join(this.box.home, ".claude");
  }

  writeSettings(url, settings) {
    this.box.env.ANTHROPIC_BASE_URL = url;
    const permissions = { defaultMode: "default", allow: ["Bash", "Read", "Skill", "Agent"] };
    this.box.write(
      join(this.configFolder, "settings.json"),
      JSON.stringify({ permissions, ...settings }),
    );
  }

  start(...flags) {
    const program = installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`);
    const formats = ["--input-format", "stream-json", "--output-format", "stream-json"];
    const resume = this.sessionId ? ["--resume", this.sessionId] : [];
    this.launch(program, ["--print", "--verbose", ...formats, ...resume, ...flags]);
  }

  async send(content) {
    const message = { type: "user", message: { role: "user", content } };
    const result = await this.exchange(message, ({ type }) => type === "result");
    assert.ok(!result.is_error, JSON.stringify(result));
    this.sessionId = result.session_id;
  }

  compact() {
    return this.say([], { prompt: "/compact" });
  }

  async clear() {
    await this.say([], { prompt: "/clear" });
  }

  async fork() {
    await this.restart();
    this.start("--fork-session");
  }

  loadSkill(skill) {
    return { tool: "Skill", args: { skill } };
  }

  shell(command, tokens) {
    return { tool: "Bash", args: { command }, tokens };
  }

  /** A compaction keeps only the last tool turn. */
  filler() {
    return [this.shell("echo filler"), this.shell("echo more filler")];
  }

  full() {
    return [this.shell("echo full", 190_000)];
  }

  subagent(steps) {
    const args = {
      description: "Side task",
      prompt: "Do the side task.",
      subagent_type: "general-purpose",
      run_in_background: false,
    };
    // The empty step is the subagent's last answer.
    return [{ tool: "Agent", args }, ...steps, {}];
  }
}
