// One agent's messages, as each hook is given them. ../record.cpp reads the same from Cline's files.
import { isWords } from "../../../plugin/sent.js";
import { contentOf, isPrompt } from "./content.js";

/** @import { AgentMessage } from "@cline/shared" */
/** @import { SessionEvent } from "../../../js/protocol.js" */
/** @import { Branch, Request } from "../../../plugin/follower.js" */
/** @import { Row } from "../../../plugin/sent.js" */
/** @import { SessionFiles } from "./files.js" */

/** Earlier messages are of an earlier run. The first prompt is made after the plugin has loaded. */
const LOADED_AT = Date.now();

/** @param {AgentMessage} message */
const rowIdOf = ({ createdAt, id }) => `${createdAt}:${id}`;

/** @type {(id: string) => Row} */
const emptyRow = (id) => ({
  id,
  at: parseInt(id),
  opening: [],
  content: [],
  closing: [],
  isInContext: false,
  wasSent: "unknown",
});

/**
 * @param {AgentMessage} answer
 * @param {AgentMessage} [next] If it is a reminder of Cline's, the turn goes on.
 * @returns {SessionEvent[]}
 */
function inAnswer({ id, content, metrics }, next) {
  /** @type {SessionEvent[]} */
  const events = [];
  let endsTurn = !next || isPrompt(next);
  for (const part of content) {
    if (part.type === "text") events.push({ type: "model_message", text: part.text });
    if (part.type !== "tool-call") continue;
    endsTurn = part.toolName === "submit_and_exit";
    if (endsTurn)
      events.push({ type: "model_message", text: String(Object(part.input).summary ?? "") });
  }
  if (metrics) {
    const {
      inputTokens: input_tokens,
      outputTokens: output_tokens,
      cacheReadTokens: cached_tokens,
    } = metrics;
    events.push({ type: "usage", id, request: { input_tokens, output_tokens, cached_tokens } });
  }
  return endsTurn ? [...events, { type: "turn_ended", by: "model" }] : events;
}

export class SessionRecord {
  /** @type {readonly AgentMessage[]} All of them: a compaction changes only the requests. */
  history = [];
  file;
  resumedAt = LOADED_AT;

  #files;
  /** @type {Set<string>} The ids of the messages that the last request left out. */
  #dropped = new Set();
  /** @type {{row: string, key: string, summary?: unknown} | undefined} The latest. */
  #compaction;

  /**
   * @param {SessionFiles} files
   * @param {string} [subagent]
   */
  constructor(files, subagent) {
    this.#files = files;
    this.file = () => files.messagesOf(subagent);
  }

  /**
   * @param {readonly AgentMessage[]} messages Those that are about to be sent.
   * @returns {Request}
   */
  requestOf(messages) {
    const sent = new Set(messages.map(({ id }) => id));
    this.#dropped = new Set(this.history.map(({ id }) => id).filter((id) => !sent.has(id)));
    const until = this.history.at(-1)?.createdAt ?? 0;
    // The first message tells of a compaction, with a summary or without. Its row is where it was
    // first seen, and the daemon knows by the key if an earlier run of Cline has reported it.
    const { kind, generatedAt, messagesRemoved, summary } = messages[0]?.metadata ?? {};
    const key = /^compaction(_summary)?$/.test(String(kind))
      ? String(generatedAt ?? messagesRemoved)
      : undefined;
    if (key && key !== this.#compaction?.key)
      this.#compaction = { row: `${until}:compaction:${key}`, key, summary };

    const around = this.#surroundings();
    const content = new Map(messages.map((it) => [rowIdOf(it), contentOf(it, around)]));
    // A subagent's first message is its prompt.
    const prompt = this.history.findLast(isPrompt) ?? this.history[0];
    return {
      sent: { content, until },
      held: [...content.values()].flat(),
      compaction: key,
      prompt: prompt && { id: prompt.id, text: content.get(rowIdOf(prompt))?.find(isWords)?.text },
    };
  }

  /**
   * @param {string} [since]
   * @returns {Promise<Branch>}
   */
  async read(since) {
    const around = this.#surroundings();
    let isRunning = false;
    const rows = this.history.map((message, index) => {
      const content = contentOf(message, around);
      const row = {
        ...emptyRow(rowIdOf(message)),
        content,
        isInContext: !this.#dropped.has(message.id),
      };
      if (message.role === "assistant") row.opening = inAnswer(message, this.history[index + 1]);
      if (row.opening.at(-1)?.type === "turn_ended") isRunning = false;
      if (!content.some(isWords)) return row;
      row.joinsTurn = message.metadata?.userRunSpan === 0;
      if (isRunning && !row.joinsTurn) row.opening = [{ type: "turn_ended", by: "error" }];
      isRunning = true;
      return row;
    });
    const countUntil = (/** @type {string} */ id) =>
      rows.findLastIndex(({ at }) => at <= parseInt(id)) + 1;
    // Cline keeps only its latest compaction, and the cursor may be at an earlier one.
    if (since?.includes(":compaction:") && since !== this.#compaction?.row)
      rows.splice(countUntil(since), 0, emptyRow(since));
    if (this.#compaction) {
      const { row: id, key, summary } = this.#compaction;
      const row = {
        ...emptyRow(id),
        keeps: rows.slice(0, countUntil(id)).filter((it) => it.isInContext),
      };
      row.closing.push({ type: "compaction_ended", id: key, kept: [] });
      if (typeof summary === "string") row.closing.push({ type: "summarized", text: summary });
      rows.splice(countUntil(id), 0, row);
    }
    const { forkedFromSessionId: id, forkedAt } = this.#files.about().metadata?.fork ?? {};
    const isFork = id && this.history.some(isPrompt);
    return {
      rows,
      sharedWith: countUntil,
      source: async () =>
        isFork ? { id, copies: countUntil(`${Date.parse(forkedAt)}`) } : undefined,
    };
  }

  #surroundings() {
    const calls = this.history.flatMap(({ content }) =>
      content.filter((it) => it.type === "tool-call"),
    );
    const inputs = new Map(calls.map(({ toolCallId, input }) => [toolCallId, input]));
    return { inputs, attended: this.#files.about().interactive, folderOf: this.#files.folderOf };
  }
}
