// A scripted model for Copilot CLI, which sends one more turn beside each summary's request.
import { MockModel, sendEvents, stringsOf, SUMMARY } from "../mock-model.js";

/** The model's window, in tokens. Copilot compacts from 80% of it, and waits for that from 95%. */
export const WINDOW = 200_000;

const callOf = ({ id, tool: name, args }, index) => ({
  index,
  id: index > 0 ? `${id}_${index}` : id,
  type: "function",
  function: { name, arguments: JSON.stringify(args) },
});

/**
 * A step with `holdsSummary` keeps the next summary back until a step with `freesSummary` has been
 * asked for. So in `requests` a summary comes after the turns that still had the old history.
 * A step's `beside` are further calls in the same answer.
 */
export class MockCompletions extends MockModel {
  basePath = "/v1";
  #held;
  #free;

  async answer({ model, tools, messages }, response) {
    const isSummary = stringsOf(messages.at(-1)).includes("history is being compacted");
    const kind = isSummary ? "summary" : tools?.length ? "turn" : "other";
    if (isSummary) await this.#held;
    const text = stringsOf(messages.map(({ content, tool_calls }) => [content, tool_calls]));
    const record = { kind, model, tools, messages, text };
    const step = await this.accept(record, response);
    if (!step) return;
    if (step.holdsSummary) this.#held = new Promise((resolve) => (this.#free = resolve));
    if (step.freesSummary) this.#free();

    record.tokens = { input: step.tokens, output: 50 };
    record.usage = {
      prompt_tokens: step.tokens,
      completion_tokens: 50,
      total_tokens: step.tokens + 50,
      prompt_tokens_details: { cached_tokens: 700 },
    };
    const calls = [step, ...(step.beside ?? []).map((it) => ({ ...it, id: step.id }))];
    const content = isSummary ? SUMMARY : (step.text ?? "Done.");
    const delta = step.tool ? { tool_calls: calls.map(callOf) } : { content };
    const id = `answer_${step.id}`;
    const finish_reason = step.tool ? "tool_calls" : "stop";
    sendEvents(response, [
      { id, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { id, choices: [{ index: 0, delta: {}, finish_reason }], usage: record.usage },
      "[DONE]",
    ]);
  }
}
