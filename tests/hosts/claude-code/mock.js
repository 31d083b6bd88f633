// A scripted model behind Anthropic's messages API.
import { MockModel, sendEvents, sendJson, stringsOf, SUMMARY } from "../mock-model.js";

/** A step's `args` may be a function of the request. */
export class MockAnthropic extends MockModel {
  /** By Claude Code's requests. */
  kindOf({ messages = [], tools }) {
    if (stringsOf(messages.slice(-2)).includes("TEXT ONLY")) return "summary";
    return tools?.length ? "turn" : "other";
  }

  async answer(body, response, url) {
    if (url.includes("count_tokens")) return sendJson(response, { input_tokens: 1000 });
    const { model, system, tools, messages = [] } = body;
    const kind = this.kindOf(body);
    const record = { kind, model, tools, messages, text: stringsOf([system, tools, messages]) };
    const step = await this.accept(record, response);
    if (!step) return;

    const usage = (record.usage = {
      input_tokens: step.tokens - 700,
      cache_creation_input_tokens: 200,
      cache_read_input_tokens: 500,
      output_tokens: 50,
    });
    record.tokens = { input: step.tokens, output: 50 };
    const text = kind === "summary" ? `<summary>${SUMMARY}</summary>` : (step.text ?? "Done.");
    const args = typeof step.args === "function" ? step.args(record) : step.args;
    const [block, delta] = step.tool
      ? [
          { type: "tool_use", id: step.id, name: step.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(args) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    const message = {
      id: `msg_${step.id}`,
      type: "message",
      role: "assistant",
      model,
      content: [],
    };
    sendEvents(response, [
      { type: "message_start", message: { ...message, usage: { ...usage, output_tokens: 1 } } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: step.tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  }
}
