// A scripted model behind OpenAI's chat completions API. It keeps every request.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const SUMMARY = "Summary: the work is half done.";

const contentOf = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");

export class MockOpenAI {
  /** `{kind, model, tools, messages, text, usage}`, where `kind` is turn, title or summary. */
  requests = [];
  /** What to answer to the next turns: `{tool, args, tokens, status, before}`. Then plain text. */
  script = [];
  failSummaries = false;
  #server = createServer((request, response) => void this.#answer(request, response));

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${this.#server.address().port}/v1`;
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  async #answer(request, response) {
    const { model, tools, messages, ...options } = await json(request);
    const text = messages.map(contentOf).join("\n");
    const kind = tools?.length ? "turn" : /title generator/i.test(text) ? "title" : "summary";
    const step = (kind === "turn" && this.script.shift()) || {};
    const record = { kind, model, tools, messages, text, options };
    this.requests.push(record);
    await step.before?.();

    if (step.status || (kind === "summary" && this.failSummaries)) {
      response.writeHead(step.status ?? 400, { "content-type": "application/json" });
      return response.end(JSON.stringify({ error: step.error ?? { message: "the mock refuses" } }));
    }
    const input = step.tokens ?? 1000 + this.requests.length;
    record.usage = {
      prompt_tokens: input,
      completion_tokens: 50,
      total_tokens: input + 50,
      prompt_tokens_details: { cached_tokens: 700 },
      completion_tokens_details: { reasoning_tokens: 30 },
    };
    const call = step.tool && {
      index: 0,
      id: `call_${this.requests.length}`,
      type: "function",
      function: { name: step.tool, arguments: JSON.stringify(step.args) },
    };
    const content = { turn: "Done.", title: "A title", summary: SUMMARY }[kind];
    const chunks = [
      { choices: [{ index: 0, delta: call ? { tool_calls: [call] } : { content } }] },
      {
        choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }],
        usage: record.usage,
      },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const chunk of chunks) response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    response.end("data: [DONE]\n\n");
  }
}
