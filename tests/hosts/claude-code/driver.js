// The real Claude Code in a sandbox, fed by lines of JSON, with a mock model.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Driver, installed } from "../driver.js";
import { MockAnthropic } from "./mock.js";

const OFFLINE = {
  ANTHROPIC_API_KEY: "x",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_AUTOUPDATER: "1",
};

/** A context of this size makes it compact. The default model's window is 1,000,000. */
export const FULL = 390_000;

export class ClaudeCode extends Driver {
  host = "claude-code";
  skillRoot = ".claude/skills";
  skillPrefix = "/";
  /** Further arguments for each start. */
  flags = [];
  /** A command that the host is started through. */
  wrapper = [];

  constructor(t, env) {
    super(t, new MockAnthropic(), { ...OFFLINE, ...env });
    this.configFolder = join(this.box.home, ".claude");
  }

  get program() {
    return installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`);
  }

  /** Gives the host managed settings, in an `/etc` that only it and its children see. */
  manage(settings, file = "managed-settings.json") {
    const etc = join(this.box.root, "etc");
    this.box.write(join(etc, "claude-code", file), JSON.stringify(settings));
    const script = 'mount --bind "$0" /etc && exec "$@"';
    this.wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, etc];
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
    const formats = ["--input-format", "stream-json", "--output-format", "stream-json"];
    const resume = this.sessionId ? ["--resume", this.sessionId] : [];
    const args = ["--print", "--verbose", ...formats, ...resume, ...this.flags, ...flags];
    const [first, ...rest] = [...this.wrapper, this.program, ...args];
    this.launch(first, rest);
  }

  async send(content) {
    this.lastPrompt = randomUUID();
    const message = { type: "user", uuid: this.lastPrompt, message: { role: "user", content } };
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

  /** Undoes the last prompt and all that followed it. */
  async rewind() {
    const request = { subtype: "rewind_conversation", target_message_uuid: this.lastPrompt };
    const { response } = await this.exchange(
      { type: "control_request", request_id: randomUUID(), request },
      ({ type }) => type === "control_response",
    );
    assert.ok(response.response?.rewound, JSON.stringify(response));
  }

  read(file_path, range) {
    return { tool: "Read", args: { file_path, ...range } };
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
    return [this.shell("echo full", FULL)];
  }

  background(command) {
    return { tool: "Bash", args: { command, run_in_background: true } };
  }

  subagent(steps, subagent_type = "general-purpose", text = undefined) {
    const args = {
      description: "Side task",
      prompt: "Do the side task.",
      subagent_type,
      run_in_background: false,
    };
    return [{ tool: "Agent", args }, ...steps, { text }];
  }
}
