// A scripted model behind OpenAI's responses API.
import { MockModel, sendEvents, stringsOf, SUMMARY } from "../mock-model.js";

export const SUBTASK = "Do the side task.";

function callOf({ id: call_id, namespace, tool: name, args, input }, request) {
  if (input) return { type: "custom_tool_call", call_id, namespace, name, input };
  const values = typeof args === "function" ? args(request) : args;
  return { type: "function_call", call_id, namespace, name, arguments: JSON.stringify(values) };
}

const answerOf = (text = "Done.") => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text }],
});

const ENCRYPTED_SUMMARY = { type: "compaction", encrypted_content: "opaque" };

/** A model reads the strings in what a script has printed as JSON. */
function asRead(item) {
  if (item.type !== "custom_tool_call_output" || !Array.isArray(item.output)) return item;
  return item.output.map(({ text }) => {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  });
}

/**
 * A step may have a `namespace` for its tool, and `args` may be a function of the request. A tool
 * that takes free text has `input` instead.
 */
export class MockResponses extends MockModel {
  basePath = "/v1";
  /** A subagent runs beside its parent, so it needs a script of its own. */
  subagentScript = [];

  async answer({ model, instructions, tools, input = [], text }, response) {
    const isRemote = input.at(-1)?.type === "compaction_trigger";
    const summary = isRemote || stringsOf(input.at(-1)).includes("CONTEXT CHECKPOINT");
    // The newest models get their tools as an item of the input.
    const hasTools = tools?.length || input.some(({ type }) => type === "additional_tools");
    // A terminal asks for the session's title beside the first turn, with tools and a schema.
    const kind = summary ? "summary" : hasTools && !text?.format ? "turn" : "other";
    const record = {
      kind,
      model,
      tools,
      messages: input,
      text: stringsOf([instructions, tools, input.map(asRead)]),
    };
    const inSubagent = input.some(
      ({ role, content, author }) =>
        author === "/root" || (role === "user" && content[0]?.text === SUBTASK),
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
    const answer = isRemote ? ENCRYPTED_SUMMARY : answerOf(summary ? SUMMARY : step.text);
    const item = step.tool ? callOf(step, record) : answer;
    const id = `resp_${step.id}`;
    sendEvents(response, [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage: record.usage } },
    ]);
  }
}
