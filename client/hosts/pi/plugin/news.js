// Tells what in a request the daemon has not been told yet. No I/O.
import { findingsIn } from "./findings.js";
import { keyOf, textOf } from "./messages.js";

/** @import { Activity } from "../../../js/protocol.js" */
/** @import { Item } from "../../../plugin/outputs.js" */
/** @import { Finding, Place } from "./findings.js" */
/** @import { SessionRecord, Step } from "./record.js" */

/**
 * @param {Step} step
 * @param {Finding} finding
 * @param {boolean} joins_turn
 */
function wordsOf({ key, at, message }, { words = "", prompt }, joins_turn) {
  const fidelity = prompt === textOf(message) ? undefined : /** @type {const} */ ("rewritten");
  return { text: words, id: key, fingerprint: key, at, joins_turn, fidelity };
}

/**
 * @param {Activity} all Changed in place.
 * @param {Activity} more
 */
function add(all, { todos, files, commands, subagents, words }) {
  if (todos) all.todos = todos;
  if (files) (all.files ??= []).push(...files);
  if (commands) (all.commands ??= []).push(...commands);
  if (subagents) (all.subagents ??= []).push(...subagents);
  if (words) (all.words ??= []).push(...words);
}

export class News {
  /** The daemon has followed the session up to this time, in an earlier run of pi. */
  knownUntil = 0;

  /** @type {Map<string, Finding>} What each message held when the model first got it. */
  #given = new Map();
  /** @type {Map<string, number>} The time under which each message has been reported. */
  #reported = new Map();
  #repeatsSightings = false;

  /** The next news has the sightings again that were reported already. */
  repeatSightings() {
    this.#repeatsSightings = true;
  }

  /**
   * The findings of the record's context, for when there is no request to read.
   * @param {SessionRecord} record
   * @param {Place} place
   */
  expected({ context }, place) {
    const stored = [...findingsIn(context, place)];
    return new Map(stored.map(([key, finding]) => [key, this.#given.get(key) ?? finding]));
  }

  /**
   * @param {SessionRecord} record
   * @param {Place} place
   * @param {Map<string, Finding>} [sent] The findings of a request, if one is on its way.
   */
  take(record, place, sent) {
    const inContext = new Set(record.context.map(keyOf));
    /** @type {Map<string, Finding> | undefined} */
    let stored;
    /** @type {(step: Step) => Finding} Only a request shows what is left of words and errors. */
    const fromRecord = ({ key, at }) => {
      if (at <= this.knownUntil) return { sightings: [] };
      stored ??= findingsIn(
        record.steps.map(({ message }) => message),
        place,
      );
      return { sightings: stored.get(key)?.sightings ?? [] };
    };

    /** @type {{sightings: Item[], activity: Activity}} */
    const news = { sightings: [], activity: {} };
    let isInTurn = false;
    for (const step of record.steps) {
      const { key, at, message } = step;
      const joinsTurn = isInTurn;
      if (message.role === "user") isInTurn = true;
      if (message.role === "assistant") isInTurn = message.stopReason === "toolUse";
      const isNew = this.#reported.get(key) !== at;
      const isUnseen = inContext.has(key) && !this.#given.has(key);
      if ((!isNew && !this.#repeatsSightings) || (isUnseen && !sent)) continue;
      if (isUnseen) this.#given.set(key, sent?.get(key) ?? withheld(step));
      const finding = this.#given.get(key) ?? fromRecord(step);
      news.sightings.push(...finding.sightings.map((item) => ({ ...item, at })));
      if (!isNew) continue;
      this.#reported.set(key, at);
      if (finding.words !== undefined)
        add(news.activity, { words: [wordsOf(step, finding, joinsTurn)] });
      if (finding.outcome && (at > this.knownUntil || !step.isAnswered))
        add(news.activity, finding.outcome);
    }
    this.#repeatsSightings = false;
    return news;
  }
}

/**
 * For a message that another extension has kept from the model. Recall must not show such a prompt.
 * @param {Step} step
 * @returns {Finding}
 */
function withheld({ message }) {
  return { sightings: [], words: message.role === "user" ? "" : undefined };
}
