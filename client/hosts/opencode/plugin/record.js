// OpenCode's own record of a session: its list of messages. ../record.cpp reads the same from its
// database.
import { isWords } from "../../../plugin/sent.js";
import { contentOf, refusalOf } from "./content.js";
import { contextAfter, isSummary, lastPrompt, lastSummary, OWN_ID } from "./messages.js";
import { tagOf } from "./tags.js";

/** @import { AssistantMessage, Message, Part } from "@opencode-ai/sdk" */
/** @import { SessionEvent } from "../../../js/protocol.js" */
/** @import { Branch, Request } from "../../../plugin/follower.js" */
/** @import { Row, Turn } from "../../../plugin/sent.js" */
/** @import { Host } from "./host.js" */
/** @import { Entry } from "./messages.js" */

/** How many of the latest messages are asked for, which usually reach back to the cursor. */
const RECENT = 20;

/** With those that are read, all the kinds of parts that OpenCode has. */
const PASSED_OVER = ["reasoning", "step-start", "snapshot", "patch", "agent", "retry", "subtask"];
const READ = ["text", "file", "tool", "step-finish", "compaction"];

/**
 * A message is known by its time, which a fork keeps where it changes the id.
 * @param {Message} info
 */
const rowIdOf = ({ time, role }) => `${time.created}:${role}`;

/** @param {Part[]} parts */
const textsIn = (parts) => parts.flatMap((it) => (it.type === "text" && it.text) || []);

/**
 * @param {Part} part
 * @param {boolean} auxiliary Whether it is the summarizer's.
 * @returns {SessionEvent[]}
 */
export function usageIn(part, auxiliary) {
  if (part.type !== "step-finish") return [];
  const { input, output, reasoning, cache } = part.tokens;
  const request = {
    input_tokens: input + cache.read + cache.write,
    output_tokens: output + reasoning,
    cached_tokens: cache.read,
    auxiliary,
  };
  const isEmpty = request.input_tokens + request.output_tokens === 0;
  return isEmpty ? [] : [{ type: "usage", id: part.id, request }];
}

/**
 * @param {AssistantMessage} info The summarizer's.
 * @param {Part[]} parts
 * @returns {SessionEvent[]}
 */
function compactionIn({ id, error, finish }, parts) {
  if (error || !finish) {
    const reason = String(error?.data?.message ?? error?.name ?? "it was cut short");
    return [{ type: "compaction_failed", id, reason }];
  }
  return [
    { type: "compaction_ended", id, kept: [] },
    { type: "summarized", text: textsIn(parts).join("") },
  ];
}

/**
 * Adds what a message tells of its turn.
 * @param {Row} row
 * @param {Entry} message
 * @param {Turn} turn
 * @returns {Turn}
 */
function followTurn(row, { info, parts }, turn) {
  if (info.role === "user") {
    if (!row.content.some(isWords)) return turn;
    if (turn === "failed") row.opening.push({ type: "turn_ended", by: "error" });
    row.joinsTurn = turn === "running";
    return "running";
  }
  if (info.summary) return turn;
  for (const text of textsIn(parts)) row.opening.push({ type: "model_message", text });
  // A refusal ends the turn, unless it gives a reason.
  if (info.error?.name === "MessageAbortedError" || parts.some((it) => refusalOf(it) === "")) {
    row.closing.push({ type: "turn_ended", by: "user" });
    return "over";
  }
  if (info.error) return "failed";
  if (!info.finish) return turn;
  if (parts.some(({ type }) => type === "tool")) return "running";
  row.closing.push({ type: "turn_ended", by: "model" });
  return "over";
}

/**
 * @param {Entry[]} history
 * @returns {Row[]}
 */
export function rowsOf(history) {
  const summary = lastSummary(history);
  const context = new Set(summary ? contextAfter(history, summary) : history);
  /** @type {Map<Entry, Row>} */
  const rows = new Map();
  /** @type {Turn} */
  let turn = "over";
  for (const message of history) {
    const { info, parts } = message;
    /** @type {Row} */
    const row = {
      id: rowIdOf(info),
      at: info.time.created,
      opening: [],
      content: contentOf(message),
      closing: parts.flatMap((part) => usageIn(part, info.summary === true)),
      isInContext: context.has(message),
      // A plugin that changes a tool's result does so before OpenCode stores it.
      wasSent: info.role === "assistant" ? "as_stored" : "unknown",
    };
    for (const { type } of parts) {
      if (!READ.includes(type) && !PASSED_OVER.includes(type))
        row.closing.push({ type: "row_skipped", cause: "unknown", kind: type });
    }
    turn = followTurn(row, message, turn);
    if (info.role === "assistant" && info.summary) {
      row.closing.push(...compactionIn(info, parts));
      row.keeps = contextAfter(history, message).flatMap((it) => rows.get(it) ?? []);
    }
    rows.set(message, row);
  }
  return [...rows.values()];
}

/**
 * The content of each of a request's messages, by its row.
 * @param {Entry[]} messages
 */
export const contentByRow = (messages) =>
  new Map(
    messages
      .filter(({ info }) => !info.id.startsWith(OWN_ID))
      .map((message) => [rowIdOf(message.info), contentOf(message)]),
  );

/**
 * Whether OpenCode no longer sends the output.
 * @param {Part} part
 */
const isPruned = (part) =>
  part.type === "tool" && part.state.status === "completed" && part.state.time.compacted;

/**
 * @param {Entry[]} messages As the plugins before this one have left them.
 * @returns {Request}
 */
export function requestOf(messages) {
  const content = contentByRow(messages);
  const until = messages.reduce((time, { info }) => Math.max(time, info.time.created), 0);
  const left = messages.map(({ info, parts }) => ({
    info,
    parts: parts.filter((part) => !isPruned(part)),
  }));
  const prompt = lastPrompt(messages);
  return {
    sent: { content, until, mayChange: true },
    held: [...contentByRow(left).values()].flat(),
    compaction: lastSummary(messages)?.info.id,
    prompt: prompt && { id: prompt.id, text: content.get(rowIdOf(prompt))?.find(isWords)?.text },
  };
}

export class SessionRecord {
  /** When this run of OpenCode began. */
  resumedAt;

  #id;
  #host;

  /**
   * @param {string} id
   * @param {Pick<Host, "history" | "database" | "startedAt" | "showsRequests">} host
   */
  constructor(id, host) {
    this.#id = id;
    this.#host = host;
    this.resumedAt = host.startedAt;
  }

  file() {
    return this.#host.database;
  }

  /**
   * @param {string} [since]
   * @returns {Promise<Branch | undefined>}
   */
  async read(since) {
    const all = (await this.#recent(since)) ?? (await this.#host.history(this.#id));
    if (!all) return undefined;
    const history = this.#finished(all);
    const rows = rowsOf(history);
    // No plugin can change a request that OpenCode does not show.
    for (const row of this.#host.showsRequests === false ? rows : [])
      Object.assign(row, { isInContext: false, wasSent: "as_stored" });
    return {
      rows,
      sharedWith: (gone) => rows.findLastIndex(({ at }) => at < parseInt(gone)) + 1,
      source: async () => this.#sourceOf(history),
    };
  }

  /**
   * The latest messages, if that row is among them. A compaction after it needs its whole tail.
   * @param {string} [since]
   */
  async #recent(since) {
    const recent = (since && (await this.#host.history(this.#id, RECENT))) || [];
    const at = recent.findIndex(({ info }) => rowIdOf(info) === since);
    return at > 0 && !recent.slice(at + 1).some(isSummary) ? recent : undefined;
  }

  /**
   * Up to the answer that is being written.
   * @param {Entry[]} history
   */
  #finished(history) {
    const last = history.findLastIndex(({ info }) => info.role === "assistant");
    const time = history[last]?.info.time;
    const isRunning = time && time.created >= this.resumedAt && !Object(time).completed;
    return isRunning ? history.slice(0, last) : history;
  }

  /**
   * The session that the earlier prompts of a fork were sent in.
   * @param {Entry[]} history
   */
  #sourceOf(history) {
    const senders = history.map(({ parts }) => parts.map(tagOf).find((it) => it.session)?.session);
    const own = senders.indexOf(this.#id);
    const copies = own < 0 ? history.length : own;
    const id = senders.slice(0, copies).findLast(Boolean);
    return id ? { id, copies } : undefined;
  }
}
