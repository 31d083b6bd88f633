// A scripted model behind OpenAI's responses API.
import { MockModel, sendEvents, stringsOf, SUMMARY } from "../mock-model.js";

export const SUBTASK = "Do the side task.";

/** A step may have a `namespace` for its tool, and `args` may be a function of the request. */
export class MockResponses extends MockModel {
  basePath = "/v1";
  /** A subagent runs beside its parent, so it needs a script of its own. */
  subagentScript = [];

  async answer({ model, instructions, tools, input = [] }, response) {
    const summary = stringsOf(input.at(-1)).includes("CONTEXT CHECKPOINT");
    // The newest models get their tools as an item of the input.
    const hasTools = tools?.length || input.some(({ type }) => type === "additional_tools");
    const kind = summary ? "summary" : hasTools ? "turn" : "other";
    const record = {
      kind,
      model,
      tools,
      messages: input,
      text: stringsOf([instructions, tools, input]),
    };
    const inSubagent = input.some(
      ({ role, content }) => role === "user" && content[0]?.text === SUBTASK,
    );
    const step = await this.accept(
      record,
      response,
      inSubagent ? this.subagentScript : this.script,
    );
    if (!step) return;

    record.usage = {
      input_tokens: step.tokens,
      input_tokens_details: { cached_tokens: 700 },
      output_tokens: 50,
      output_tokens_details: { reasoning_tokens: 30 },
      total_tokens: step.tokens + 50,
    };
    record.tokens = { input: step.tokens, output: 50 };
    const args = typeof step.args === "function" ? step.args(record) : step.args;
    const item = step.tool
      ? {
          type: "function_call",
          call_id: step.id,
          namespace: step.namespace,
          name: step.tool,
          arguments: JSON.stringify(args),
        }
      : {
          type: "message",
          role: "assistant",
          content: [{ type: "output_text", text: summary ? SUMMARY : "Done." }],
        };
    const id = `resp_${step.id}`;
    sendEvents(response, [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage: record.usage } },
    ]);
  }
}
