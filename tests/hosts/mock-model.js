// What the scripted models share: a server on loopback that keeps every request.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const SUMMARY = "Summary: the work is half done.";

/** A subclass answers in its own API's terms with `answer(body, response, url)`. */
export class MockModel {
  /** `{kind, text, usage, ...}`: `text` is all the model sees, and `usage` is as the API has it. */
  requests = [];
  /** What to answer to the next turns: `{tool, args, tokens, status, before}`. Then plain text. */
  script = [];
  failSummaries = false;
  /** The part of the base URL that the host expects after the port. */
  basePath = "";
  #server = createServer(async (request, response) => {
    // Hosts probe the server without a body, and one that is killed leaves half of one.
    const body = await json(request).catch(() => undefined);
    if (body) await this.answer(body, response, request.url);
    else response.writeHead(404).end();
  });

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${this.#server.address().port}${this.basePath}`;
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  /** Keeps `record` and returns its step, or nothing if the answer was an error. */
  async accept(record, response, script = this.script) {
    const step = (record.kind === "turn" && script.shift()) || {};
    this.requests.push(record);
    const number = this.requests.length;
    await step.before?.();
    if (step.status || (record.kind === "summary" && this.failSummaries)) {
      sendJson(
        response,
        { error: step.error ?? { message: "the mock refuses" } },
        step.status ?? 400,
      );
      return undefined;
    }
    return { tokens: 1000 + number, ...defined(step), id: `call_${number}` };
  }
}

const defined = (object) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));

export function sendJson(response, body, status = 200) {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify(body));
}

/** Server-sent events. One with a `type` is named after it, and a string goes as it is. */
export function sendEvents(response, events) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    if (event.type) response.write(`event: ${event.type}\n`);
    response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  }
  response.end();
}

/** Every string in `value`, unescaped, each from the start of a line. */
export function stringsOf(value) {
  if (typeof value === "string") return value;
  return Object.values(value ?? {})
    .map(stringsOf)
    .filter(Boolean)
    .join("\n");
}
