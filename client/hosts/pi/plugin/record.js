// pi's own record of a session: a tree of entries, one branch of which is the conversation. No I/O.
import { keyOf } from "./messages.js";

/** @import { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent" */
/** @import { Message } from "./messages.js" */
/** @typedef {{key: string, after: number, until: number}} Jump The times of the turns it leaves. */
/**
 * @typedef {object} Step A message on the branch.
 * @property {string} key
 * @property {Message} message As it is stored.
 * @property {number} at When it became part of the conversation, or last became so again.
 * @property {boolean} isAnswered A request has carried it, as a later answer shows.
 */

/** @param {{timestamp: string}} entry */
const timeOf = ({ timestamp }) => Date.parse(timestamp);

/**
 * Each move with `/tree` that the conversation went on from. It shows as an entry whose parent is
 * not the entry before it, so looking around the tree changes nothing.
 * @param {ExtensionContext["sessionManager"]} manager
 * @param {number} began A fork's entries from before this time are copies.
 * @returns {Jump[]}
 */
function jumpsIn(manager, began) {
  const entries = manager.getEntries();
  return entries.flatMap((entry, index) => {
    const previous = entries[index - 1];
    if (!previous || entry.parentId === previous.id || timeOf(entry) < began) return [];
    const left = new Set(manager.getBranch(previous.id).map(({ id }) => id));
    const shared = manager.getBranch(entry.id).findLast(({ id }) => left.has(id));
    const after = shared ? timeOf(shared) : 0;
    return { key: entry.id, after, until: Math.max(after, timeOf(entry) - 1) };
  });
}

/**
 * The daemon knows undone turns by their times, so one that is taken up again needs a later time.
 * @param {SessionEntry} entry
 * @param {Jump[]} jumps
 */
const latestTimeOf = (entry, jumps) =>
  jumps.reduce(
    (at, { after, until }) => (at > after && at <= until ? until + 1 : at),
    timeOf(entry),
  );

/**
 * The record as it is now.
 * @param {ExtensionContext["sessionManager"]} manager
 */
export function recordOf(manager) {
  const header = manager.getHeader();
  const began = header ? timeOf(header) : 0;
  const jumps = jumpsIn(manager, began);
  const branch = manager.getBranch();
  const stored = branch.filter((entry) => entry.type === "message");
  const lastAnswer = stored.findLastIndex(({ message }) => message.role === "assistant");
  /** @type {Step[]} */
  const steps = stored.map((entry, index) => {
    const { message } = entry;
    const at = latestTimeOf(entry, jumps);
    return { key: keyOf(message), message, at, isAnswered: index <= lastAnswer };
  });
  const lastCopy = manager.getEntries().findLast((entry) => timeOf(entry) < began);
  const file = header?.parentSession;
  return {
    steps,
    jumps,
    /** The one that the context starts from. */
    compaction: branch.findLast((entry) => entry.type === "compaction"),
    /** Of a fork: its source's file, and the time at which the copy ends. */
    source: file && lastCopy ? { file, until: timeOf(lastCopy) } : undefined,
    /** The context, before any extension has changed it. */
    context: manager.buildSessionProjection().messages,
  };
}

/** @typedef {ReturnType<typeof recordOf>} SessionRecord */

/**
 * The requests that `entries` account for, as pi's own totals do.
 * @param {SessionEntry[]} entries
 */
export function requestsIn(entries) {
  return entries.flatMap((entry) => {
    const holder = entry.type === "message" ? entry.message : entry;
    const usage = "usage" in holder && holder.usage;
    if (!usage) return [];
    const input_tokens = usage.input + usage.cacheRead + usage.cacheWrite;
    if (!(input_tokens + usage.output > 0)) return [];
    return {
      key: entry.id,
      input_tokens,
      output_tokens: usage.output,
      cached_tokens: usage.cacheRead,
      auxiliary: !("role" in holder && holder.role === "assistant"),
    };
  });
}
