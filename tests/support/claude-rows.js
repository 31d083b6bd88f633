// Writes a transcript as Claude Code does, for the cases that the real host cannot stage.
import { appendFileSync } from "node:fs";

export class Transcript {
  /** The time of the next row. Each is a second after the last. */
  time = Date.now() - 86_400_000;
  /** The id of the row that the next one follows. Setting it back is a rewind. */
  last = null;
  #count = 0;

  constructor(file, cwd) {
    this.file = file;
    this.cwd = cwd;
  }

  row(fields) {
    const uuid = `row-${++this.#count}`;
    const timestamp = new Date((this.time += 1000)).toISOString();
    const row = {
      parentUuid: this.last,
      ...fields,
      uuid,
      timestamp,
      cwd: this.cwd,
      sessionId: "s1",
    };
    appendFileSync(this.file, `${JSON.stringify(row)}\n`);
    this.last = uuid;
    return this;
  }

  say(content) {
    const promptId = `turn-${this.#count}`;
    return this.row({ type: "user", promptId, promptSource: "typed", message: { content } });
  }

  #model(block, stop_reason) {
    const usage = { input_tokens: 100, output_tokens: 1 };
    const message = { id: `request-${this.#count}`, content: [block], stop_reason, usage };
    return this.row({ type: "assistant", message });
  }

  answer(text = "Done.") {
    return this.#model({ type: "text", text }, "end_turn");
  }

  /** `fields` are further ones of the result's row. */
  call(name, input, content = "", { is_error = false, blocks = [], ...fields } = {}) {
    const id = `call-${this.#count}`;
    this.#model({ type: "tool_use", id, name, input }, "tool_use");
    const result = { type: "tool_result", tool_use_id: id, content, is_error };
    return this.row({ type: "user", message: { content: [result, ...blocks] }, ...fields });
  }

  shell(command, output = "", exit = 0) {
    const text = exit ? `Exit code ${exit}\n${output}` : output;
    return this.call("Bash", { command }, text, { is_error: exit !== 0 });
  }

  compact(summary = "The work so far.") {
    this.last = null;
    this.row({ type: "system", subtype: "compact_boundary" });
    return this.row({ type: "user", isCompactSummary: true, message: { content: summary } });
  }

  injected(text) {
    const attachment = { type: "hook_additional_context", content: [text] };
    return this.row({ type: "attachment", attachment });
  }
}
