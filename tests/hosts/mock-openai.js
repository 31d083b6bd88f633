// A scripted model behind OpenAI's chat completions API.
import { MockModel, sendEvents, SUMMARY } from "./mock-model.js";

const contentOf = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");

/** A request is `{kind, model, tools, messages, text, usage}`; `kind` is turn, title or summary. */
export class MockOpenAI extends MockModel {
  basePath = "/v1";

  async answer({ model, tools, messages, ...options }, response) {
    const text = messages.map(contentOf).join("\n");
    const kind = tools?.length ? "turn" : /title generator/i.test(text) ? "title" : "summary";
    const record = { kind, model, tools, messages, text, options };
    const step = await this.accept(record, response);
    if (!step) return;

    record.usage = {
      prompt_tokens: step.tokens,
      completion_tokens: 50,
      total_tokens: step.tokens + 50,
      prompt_tokens_details: { cached_tokens: 700 },
      completion_tokens_details: { reasoning_tokens: 30 },
    };
    const call = step.tool && {
      index: 0,
      id: step.id,
      type: "function",
      function: { name: step.tool, arguments: JSON.stringify(step.args) },
    };
    const content = { turn: step.text ?? "Done.", title: "A title", summary: SUMMARY }[kind];
    sendEvents(response, [
      { choices: [{ index: 0, delta: call ? { tool_calls: [call] } : { content } }] },
      {
        choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }],
        usage: record.usage,
      },
      "[DONE]",
    ]);
  }
}
