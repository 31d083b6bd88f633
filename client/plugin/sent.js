// Remembers each row as the model first got it. The user's other plugins may change a request, and
// what they have kept from the model must not come back in a replay. No I/O.
import { isDeepStrictEqual } from "node:util";

/** @import { SessionEvent } from "../js/protocol.js" */
/**
 * @typedef {object} Row One entry of a host's record, translated.
 * @property {string} id
 * @property {number} at
 * @property {SessionEvent[]} opening
 * @property {SessionEvent[]} content The events that a request shows too.
 * @property {SessionEvent[]} closing
 * @property {boolean} [joinsTurn] Of a prompt.
 * @property {Row[]} [keeps] Of a compaction.
 * @property {boolean} isInContext The next request is to have it.
 * @property {"as_stored" | "rewritten" | "unknown"} wasSent What the record says that the model got.
 */
/**
 * @typedef {"over" | "running" | "failed"} Turn After an error a host may compact or try again, so
 *   only the next prompt shows that a failed turn has ended.
 */
/**
 * @typedef {object} Sent What one request shows.
 * @property {Map<string, SessionEvent[]>} content By the id of each row.
 * @property {number} until A row of the context up to this time that it lacks has been taken out.
 * @property {boolean} [mayChange] Other plugins have yet to run. See `SentRows.settle`.
 */

/** @param {SessionEvent} event */
export const isWords = (event) => event.type === "user_message";

/** @param {SessionEvent} event */
const textIn = (event) => ("text" in event && event.text) || "";

/**
 * Those of the `typed` words that have reached `text`. Another plugin may have removed some.
 * @param {string} typed
 * @param {string} text
 */
export function wordsThatReached(typed, text) {
  if (text.includes(typed)) return typed;
  const words = typed.split(/\s+/).filter((word) => text.includes(word.replace(/["']/g, "")));
  return words.join(" ");
}

/**
 * Undefined if the row was sent as it is stored. What a plugin adds to a prompt is not the user's.
 * @param {Row} row
 * @param {SessionEvent[]} sent
 * @returns {SessionEvent[] | undefined}
 */
function rewritten({ content }, sent) {
  const words = content.find(isWords);
  if (!words) return isDeepStrictEqual(content, sent) ? undefined : sent;
  const isIntact = content.every((stored) =>
    sent.some((it) => textIn(it).includes(textIn(stored))),
  );
  if (isIntact) return undefined;
  const text = sent.find(isWords)?.text ?? "";
  return [{ ...words, text, fidelity: "rewritten" }, ...sent.filter((it) => !isWords(it))];
}

/**
 * Without the texts that a replay would quote, other than skills.
 * @param {SessionEvent} event
 * @returns {SessionEvent[]}
 */
function withoutQuotes(event) {
  if (["user_message", "user_decision", "subagent_changed"].includes(event.type)) return [];
  const isFailure = event.type === "tool_result" && (event.end === "failed" || event.exit);
  return [isFailure ? { ...event, text: "" } : event];
}

export class SentRows {
  /** @type {Map<string, SessionEvent[] | undefined>} Undefined for one that was sent as stored. */
  #content = new Map();
  /** @type {Map<string, Row>} The prompts whose words are not final. */
  #unsettled = new Map();

  /**
   * Returns the ids of the rows that this request is the first to show, and has changed.
   * @param {Row[]} rows
   * @param {Sent} sent
   */
  note(rows, { content, until, mayChange }) {
    const shown = rows.filter(
      (row) =>
        row.content.length > 0 &&
        !this.#content.has(row.id) &&
        (content.has(row.id) || (row.isInContext && row.at <= until)),
    );
    for (const row of shown) {
      this.#content.set(row.id, rewritten(row, content.get(row.id) ?? []));
      if (mayChange && row.content.some(isWords)) this.#unsettled.set(row.id, row);
    }
    return shown.filter(({ id }) => this.#content.get(id)).map(({ id }) => id);
  }

  /**
   * Takes the final form of a request that could still change. Returns the prompts that awaited it.
   * @param {Sent["content"]} content
   */
  settle(content) {
    const rows = [...this.#unsettled.values()];
    for (const row of rows) this.#content.set(row.id, rewritten(row, content.get(row.id) ?? []));
    this.#unsettled.clear();
    return rows.map(({ id }) => id);
  }

  /**
   * Whether the model has been kept from some text of a row that is no prompt.
   * @param {Row} row
   */
  isWithheld(row) {
    const sent =
      this.#content.has(row.id) || row.wasSent !== "rewritten" ? this.#content.get(row.id) : [];
    if (!sent || row.content.some(isWords)) return false;
    return row.content.some(
      (stored) => textIn(stored) && !sent.some((it) => textIn(it).includes(textIn(stored))),
    );
  }

  /**
   * Whether the next request will be the first to show it.
   * @param {Row} row
   */
  isAwaited(row) {
    return row.isInContext && row.content.length > 0 && !this.#content.has(row.id);
  }

  /**
   * All of a row's events, and the mark that follows it.
   * @param {Row} row
   * @returns {SessionEvent[]}
   */
  eventsOf(row) {
    const content = this.#contentOf(row).flatMap((it) => {
      if (!isWords(it)) return it;
      return this.#unsettled.has(row.id) ? [] : { ...it, joins_turn: row.joinsTurn };
    });
    const kept = (row.keeps ?? []).flatMap((it) => this.#content.get(it.id) ?? it.content);
    const closing = row.closing.map((it) =>
      it.type === "compaction_ended" ? { ...it, kept } : it,
    );
    /** @type {SessionEvent[]} */
    const events = [...row.opening, ...content, ...closing, { type: "mark", id: row.id }];
    return events.map((event) => ({ ...event, at: row.at }));
  }

  /** @param {Row} row */
  #contentOf(row) {
    if (this.#content.has(row.id)) return this.#content.get(row.id) ?? row.content;
    if (row.wasSent === "rewritten") return rewritten(row, []) ?? [];
    return row.wasSent === "as_stored" ? row.content : row.content.flatMap(withoutQuotes);
  }
}
