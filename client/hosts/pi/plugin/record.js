// pi's own record of a session: a tree of entries, one branch of which is the conversation.
// ../record.cpp reads the same from pi's file.
import { open } from "node:fs/promises";
import { isWords } from "../../../plugin/sent.js";
import { ContentReader, isLone } from "./content.js";
import { tagOf } from "./inputs.js";
import { keyOf, OWN_TYPE, textOf } from "./messages.js";
import { NestedCalls } from "./nested.js";

/** @import { ExtensionContext, SessionEntry, Skill } from "@earendil-works/pi-coding-agent" */
/** @import { SessionEvent } from "../../../js/protocol.js" */
/** @import { Branch, Request } from "../../../plugin/follower.js" */
/** @import { Row, Turn } from "../../../plugin/sent.js" */
/** @import { Message } from "./messages.js" */

/** With those that are read, all the kinds of entries and the roles of messages that pi has. */
const PASSED_OVER = [
  ...["model_change", "thinking_level_change", "label", "session_info"], // Settings.
  ...["custom", "custom_message", "hookMessage", "system"], // Written by pi or an extension.
  ...["branch_summary", "usage"], // Only their usage counts.
  "context_edit", // The next request shows what it has done.
];
const READ = ["user", "assistant", "toolResult", "bashExecution", "compaction"];

/** @param {{timestamp: string}} entry */
const timeOf = ({ timestamp }) => Date.parse(timestamp);

/**
 * The id in the header of a session's file, if that can be read.
 * @param {string} file
 * @returns {Promise<string | undefined>}
 */
async function sessionIdIn(file) {
  const handle = await open(file).catch(() => undefined);
  try {
    const start = (await handle?.read())?.buffer.toString() ?? "";
    return JSON.parse(start.slice(0, start.indexOf("\n"))).id;
  } catch {
    return undefined;
  } finally {
    await handle?.close();
  }
}

/**
 * The request that an entry accounts for, as pi's own totals do.
 * @param {SessionEntry} entry
 * @returns {SessionEvent[]}
 */
function usageIn(entry) {
  const holder = entry.type === "message" ? entry.message : entry;
  const usage = "usage" in holder && holder.usage;
  if (!usage) return [];
  const input_tokens = usage.input + usage.cacheRead + usage.cacheWrite;
  if (!(input_tokens + usage.output > 0)) return [];
  const request = {
    input_tokens,
    output_tokens: usage.output,
    cached_tokens: usage.cacheRead,
    auxiliary: !("role" in holder && holder.role === "assistant"),
  };
  return [{ type: "usage", id: entry.id, request }];
}

/**
 * Adds what a message tells of its turn.
 * @param {Row} row
 * @param {Message} message
 * @param {Turn} turn
 * @returns {Turn}
 */
function followTurn(row, message, turn) {
  if (message.role === "user") {
    if (turn === "failed") row.opening.push({ type: "turn_ended", by: "error" });
    row.joinsTurn = turn === "running";
    return "running";
  }
  if (message.role !== "assistant") return turn;
  const [text, { stopReason }] = [textOf(message), message];
  if (text) row.opening.push({ type: "model_message", text });
  if (stopReason === "toolUse") return "running";
  if (stopReason !== "stop" && stopReason !== "aborted") return "failed";
  row.closing.push({ type: "turn_ended", by: stopReason === "stop" ? "model" : "user" });
  return "over";
}

export class SessionRecord {
  /** When this run took up a session that had begun in another. */
  resumedAt;
  nested = new NestedCalls();

  #manager;
  #directory;
  #append;
  /** @type {Map<string, string>} The name of each skill that has no folder, by its file. */
  #loneSkills = new Map();

  /**
   * @param {ExtensionContext["sessionManager"]} manager
   * @param {string} directory
   * @param {(type: string, data: object) => void} append Adds an entry that the model is not sent.
   */
  constructor(manager, directory, append) {
    this.#manager = manager;
    this.#directory = directory;
    this.#append = append;
    const hasBegun = manager.getEntries().some(({ type }) => type === "message");
    this.resumedAt = hasBegun ? Date.now() : undefined;
  }

  /** @param {Skill[]} skills Those that pi has found. */
  noteSkills(skills) {
    const lone = skills.filter(({ filePath }) => isLone(filePath));
    this.#loneSkills = new Map(lone.map(({ filePath, name }) => [filePath, name]));
  }

  file() {
    return this.#manager.getSessionFile();
  }

  /** @param {string[]} rows */
  noteRewritten(rows) {
    const noted = this.#rewritten();
    const rewritten = rows.filter((id) => !noted.has(id));
    if (rewritten.length > 0) this.#append(OWN_TYPE, { rewritten });
  }

  /** @returns {Promise<Branch>} */
  async read() {
    const rows = this.#rows();
    return {
      rows,
      sharedWith: (gone) => {
        const left = new Set(this.#manager.getBranch(gone).map(({ id }) => id));
        return rows.findLastIndex(({ id }) => left.has(id)) + 1;
      },
      source: async () => {
        const header = this.#manager.getHeader();
        const id = header?.parentSession && (await sessionIdIn(header.parentSession));
        if (!id) return undefined;
        return { id, copies: rows.findLastIndex(({ at }) => at < timeOf(header)) + 1 };
      },
    };
  }

  /**
   * @param {Message[]} messages As the other extensions have left them.
   * @returns {Request}
   */
  requestOf(messages) {
    const reader = new ContentReader(this.#directory, this.#loneSkills, this.nested);
    const byKey = new Map(messages.map((message) => [keyOf(message), reader.read(message)]));
    const branch = this.#manager.getBranch();
    const stored = branch.filter((entry) => entry.type === "message");
    /** @type {Request["sent"]["content"]} */
    const content = new Map();
    for (const { id, message } of stored) {
      const events = byKey.get(keyOf(message));
      if (events) content.set(id, events);
    }
    const prompt = stored.findLast(({ message }) => message.role === "user");
    return {
      sent: { content, until: Infinity },
      held: [...byKey.values()].flat(),
      compaction: branch.findLast(({ type }) => type === "compaction")?.id,
      prompt: prompt && {
        id: keyOf(prompt.message),
        text: content.get(prompt.id)?.find(isWords)?.text,
      },
    };
  }

  /** @returns {Set<string>} */
  #rewritten() {
    const notes = this.#manager
      .getEntries()
      .flatMap((it) => (it.type === "custom" && it.customType === OWN_TYPE ? [it.data] : []));
    return new Set(notes.flatMap((data) => Object(data).rewritten ?? []));
  }

  #rows() {
    const reader = new ContentReader(this.#directory, this.#loneSkills, this.nested);
    const rewritten = this.#rewritten();
    /** @type {Row[]} */
    const rows = [];
    /** @type {Turn} */
    let turn = "over";
    /** @type {Row["wasSent"]} */
    let wasSent = "unknown";
    let contextStart = 0;
    for (const entry of this.#manager.getBranch()) {
      const message = entry.type === "message" ? entry.message : undefined;
      if (message?.role === "user") wasSent = tagOf(message) ? "as_stored" : "unknown";
      /** @type {Row} */
      const row = {
        id: entry.id,
        at: timeOf(entry),
        opening: [],
        content: message ? reader.read(message) : [],
        closing: usageIn(entry),
        isInContext: false,
        wasSent: rewritten.has(entry.id) ? "rewritten" : wasSent,
      };
      const kind = message?.role ?? entry.type;
      if (!READ.includes(kind) && !PASSED_OVER.includes(kind))
        row.closing.push({ type: "row_skipped", cause: "unknown", kind: String(kind) });
      if (message) turn = followTurn(row, message, turn);
      if (entry.type === "compaction") {
        const first = rows.findLastIndex(({ id }) => id === entry.firstKeptEntryId);
        contextStart = first < 0 ? rows.length : first;
        row.keeps = rows.slice(contextStart);
        row.closing.push(
          { type: "compaction_ended", id: entry.id, kept: [] },
          { type: "summarized", text: entry.summary },
        );
      }
      rows.push(row);
    }
    for (const row of rows.slice(contextStart)) row.isInContext = true;
    return rows;
  }
}
