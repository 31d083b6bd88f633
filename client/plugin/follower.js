// Follows one session of any host: it sends the events of the rows that the daemon lacks.
//
// The daemon's cursor names the last row that it has. While it is away the cursor stays where it is,
// so nothing has to be kept for it.
import { Patience } from "./link.js";
import { isWords, SentRows } from "./sent.js";

/** @import { CursorState, Facts, Replay, SessionEvent } from "../js/protocol.js" */
/** @import { Link } from "./link.js" */
/** @import { Row, Sent } from "./sent.js" */
/**
 * @typedef {object} Branch The conversation as it is now.
 * @property {Row[]} rows Oldest first.
 * @property {(row: string) => number} sharedWith How many of them came before a row that is gone.
 * @property {() => Promise<{id: string, copies: number} | undefined>} source Of a fork: the session
 *   that its first rows are copies of.
 */
/**
 * @typedef {object} HostRecord
 * @property {(since?: string) => Promise<Branch | undefined>} read With at least the rows from
 *   that one on, if it is still there. Undefined if the host is late.
 * @property {() => string | undefined} file Where recall finds the record.
 * @property {number} [resumedAt] Rows from before this time are of an earlier run of the host.
 * @property {(rows: string[]) => void} [noteRewritten] Lets a later run know, by `Row.wasSent`.
 */
/**
 * @typedef {object} Request A model request that is on its way.
 * @property {Sent} sent
 * @property {SessionEvent[]} held The content of all that it has.
 * @property {string} [compaction] The one that it starts from.
 * @property {{id: string, text?: string}} [prompt] The latest.
 */
/** @typedef {Omit<Facts["session.events"]["params"], "session">} Report */
/** @typedef {{row: string, events: SessionEvent[]}} Step What moves the cursor to `row`. */

/** Enough of a prompt to suggest skills by. */
const PROMPT_CHARACTERS = 20_000;
/** As much as the daemon should apply while others wait. */
const BATCH = { events: 1000, characters: 2 ** 21 };
const LONGEST_TEXT = 2 ** 21;
const MOST_TRIES = 5;
/** As many ids of rows as a cursor has room for. */
const MOST_WITHHELD = 1000;

/**
 * With each text that is too long cut in its middle.
 * @param {SessionEvent[]} events
 */
const serialized = (events) =>
  JSON.stringify(events, (_, value) =>
    typeof value === "string" && value.length > LONGEST_TEXT
      ? `${value.slice(0, LONGEST_TEXT / 2)}\n${value.slice(-LONGEST_TEXT / 2)}`
      : value,
  );

/**
 * Joins the steps into as few as the daemon can take.
 * @param {Step[]} steps
 */
function inBatches(steps) {
  /** @type {(Step & {characters: number})[]} */
  const batches = [];
  for (const { row, events } of steps) {
    let batch = batches.at(-1);
    if (!batch || batch.events.length >= BATCH.events || batch.characters >= BATCH.characters)
      batches.push((batch = { row, events: [], characters: 0 }));
    const text = serialized(events);
    batch.row = row;
    batch.events.push(...JSON.parse(text));
    batch.characters += text.length;
  }
  return batches;
}

/**
 * Undefined for the bookmark of release 0.2.0, and where there is no cursor.
 * @param {CursorState | undefined} state
 * @returns {string | undefined}
 */
const rowOf = (state) => Object(state?.cursor).row;

/** @param {SessionEvent} event */
const sizeOf = (event) => ("text" in event && event.text?.length) || 0;

export class Follower {
  link;

  #record;
  #sent = new SentRows();
  /** @type {CursorState | undefined} What the daemon has, once it has been asked. */
  #known;
  /** @type {Set<string>} Prompts whose rows may have been reported before their words were final. */
  #lateWords = new Set();
  /** @type {Set<string> | undefined} Stands for the texts that the daemon takes the context to hold. */
  #held;
  /** @type {string | undefined} The last prompt that the daemon has been told of. */
  #prompt;
  /** @type {Replay | undefined} This context's injections, for when the daemon does not answer. */
  #context;
  /** @type {Pick<Request, "compaction" | "prompt">} Of the last request. */
  #last = {};
  /** @type {string | undefined} The latest compaction whose replay the user was told had failed. */
  #apologizedFor;
  /** @type {Set<string>} Rows that another plugin has redacted. The cursor names them to recall. */
  #withheld = new Set();

  /**
   * @param {Link} link
   * @param {HostRecord} record
   */
  constructor(link, record) {
    this.link = link;
    this.#record = record;
  }

  /**
   * What a request must carry. It waits longer where a payload may be due.
   * @param {Request} request
   */
  async injectionsFor(request) {
    const { compaction, prompt } = request;
    const isNewContext = compaction !== this.#last.compaction;
    const isRoutine = !isNewContext && prompt?.id === this.#last.prompt?.id;
    this.#last = { compaction, prompt };
    await this.link.holding(isRoutine ? Patience.routine : Patience.payload, async () => {
      if (isNewContext) this.#context = this.#held = undefined;
      this.#context =
        (await this.#catchUp({ take: "context", events: [] }, request)) ?? this.#context;
    });
    if (!this.#context && compaction && compaction !== this.#apologizedFor) {
      this.#apologizedFor = compaction;
      if (!this.link.ref.parent) this.link.screen.apologize();
    }
    return this.#context?.injections ?? [];
  }

  /**
   * Reports the rows that need not wait for a request, and then what a hook has seen.
   * @param {SessionEvent[]} [events]
   * @param {Report["take"]} [take] With one, it waits as long as for a payload.
   */
  report(events = [], take = undefined) {
    const patience = take ? Patience.payload : Patience.routine;
    const at = Date.now();
    const ofHook = events.map((event) => ({ ...event, at, from_hook: true }));
    return this.link.holding(patience, () => this.#catchUp({ take, events: ofHook }));
  }

  /**
   * For a request that gets no injections, such as the summarizer's.
   * @param {Sent} sent
   */
  noteSent(sent) {
    return this.link.inOrder(async () => this.#note(await this.#record.read(), sent));
  }

  /**
   * A request that other plugins could still change is final now.
   * @param {Sent["content"]} content
   */
  settle(content) {
    return this.link.inOrder(async () => {
      const prompts = this.#sent.settle(content);
      for (const id of prompts) this.#lateWords.add(id);
      if (prompts.length > 0) await this.#catchUp({ events: [] });
    });
  }

  /**
   * @param {Branch | undefined} branch
   * @param {Sent} sent
   */
  #note(branch, sent) {
    const rewritten = this.#sent.note(branch?.rows ?? [], sent);
    if (rewritten.length > 0) this.#record.noteRewritten?.(rewritten);
  }

  /**
   * Undefined if the daemon or the host does not answer.
   * @param {Report} report What follows the rows.
   * @param {Request} [request]
   */
  async #catchUp(report, request) {
    this.#known ??= await this.#cursorOf(this.link.ref.id);
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const branch = await this.#record.read([...this.#lateWords, rowOf(this.#known)][0]);
      if (request) this.#note(branch, request.sent);
      const steps = this.#known && branch && (await this.#stepsThrough(branch));
      if (!steps) return undefined;

      const events = [...report.events, ...(request ? this.#newsIn(request) : [])];
      const answer = await this.#send(steps, { ...report, events });
      if (answer?.moved) {
        this.#known = answer.moved;
        this.#held = this.#prompt = undefined;
        continue;
      }
      if (answer) this.#lateWords.clear();
      if (answer && request) this.#prompt = request.prompt?.id;
      if (!answer) this.#held = undefined;
      return answer;
    }
    return undefined;
  }

  /** @param {CursorState | undefined} state */
  #noteWithheld(state) {
    const { withheld_until, withheld = [] } = Object(state?.cursor);
    for (const id of [withheld_until, ...withheld]) if (id) this.#withheld.add(id);
  }

  /** @param {string} row */
  #cursorAt(row) {
    const ids = [...this.#withheld];
    const withheld = ids.length > 0 ? ids.slice(-MOST_WITHHELD) : undefined;
    const withheld_until = ids.at(-MOST_WITHHELD - 1);
    return { transcript: this.#record.file(), row, withheld, withheld_until };
  }

  /** @param {string} id */
  #cursorOf(id) {
    const { host, unsaved } = this.link.ref;
    return this.link.ask("session.cursor", { session: { host, id, unsaved } });
  }

  /**
   * @param {Branch} branch
   * @returns {Promise<Step[] | undefined>}
   */
  async #stepsThrough(branch) {
    this.#noteWithheld(this.#known);
    const start = await this.#startOf(branch);
    if (!start) return undefined;
    const { rows } = branch;
    for (const row of rows) if (this.#sent.isWithheld(row)) this.#withheld.add(row.id);
    const words = this.#lateWordsIn(rows.slice(0, start.count));
    const steps = [{ row: rows[start.count - 1]?.id ?? "", events: [...start.events, ...words] }];

    const { resumedAt = 0 } = this.#record;
    for (let index = start.count; index < rows.length; index++) {
      const row = rows[index];
      if (this.#sent.isAwaited(row)) break;
      const events = this.#sent.eventsOf(row);
      if (index > 0 && rows[index - 1].at < resumedAt && row.at >= resumedAt)
        events.unshift({ type: "resumed", at: row.at - 1 });
      steps.push({ row: row.id, events });
    }
    return steps;
  }

  /**
   * The words that `reported` went without, and the ends of turns that are to follow them.
   * @param {Row[]} reported
   */
  #lateWordsIn(reported) {
    const first = reported.findIndex(({ id }) => this.#lateWords.has(id));
    return (first < 0 ? [] : reported.slice(first)).flatMap((row) =>
      this.#sent
        .eventsOf(row)
        .filter((it) => it.type === "turn_ended" || (isWords(it) && this.#lateWords.has(row.id))),
    );
  }

  /**
   * How many of the rows the daemon has, once it has been given `events`.
   * @param {Branch} branch
   * @returns {Promise<{count: number, events: SessionEvent[]} | undefined>}
   */
  async #startOf(branch) {
    const { rows } = branch;
    const last = rowOf(this.#known);
    // `reprise continue` has read the record, and could not know what other plugins made of it.
    if (Object(this.#known?.cursor).adopted)
      return { count: 0, events: [{ type: "rewound", from_hook: true }] };
    if (last === undefined)
      return this.#known?.cursor ? this.#startAfterUpgrade(rows) : this.#startOfNew(branch);
    const count = rows.findLastIndex(({ id }) => id === last) + 1;
    if (count > 0 || last === "") return { count, events: [] };
    const shared = branch.sharedWith(last);
    this.#held = undefined;
    return {
      count: shared,
      events: [{ type: "rewound", to: rows[shared - 1]?.id, from_hook: true }],
    };
  }

  /**
   * A fork takes over what the daemon has of its source.
   * @param {Branch} branch
   * @returns {Promise<{count: number, events: SessionEvent[]} | undefined>}
   */
  async #startOfNew({ rows, source }) {
    const { id, copies = 0 } = (await source()) ?? {};
    if (!id || copies === 0) return { count: 0, events: [] };
    const known = await this.#cursorOf(id);
    if (!known) return undefined;
    this.#noteWithheld(known);
    // What was forgotten of the source stays out of the copy too.
    if (!known.directory) return { count: 0, events: [{ type: "forked", source: id }] };
    if (!rowOf(known)) return { count: 0, events: [] };
    const count = rows.slice(0, copies).findIndex((it) => it.id === rowOf(known)) + 1 || copies;
    return { count, events: [{ type: "forked", source: id, until: rows[count - 1].id }] };
  }

  /**
   * The plugin of release 0.2.0 kept no cursor, and had reported all until the session's last fact.
   * @param {Row[]} rows
   * @returns {Promise<{count: number, events: SessionEvent[]} | undefined>}
   */
  async #startAfterUpgrade(rows) {
    const { host, id } = this.link.ref;
    const session = await this.link.ask("session.get", { session: { host, id } });
    if (!session) return undefined;
    const count = rows.findLastIndex(({ at }) => at <= session.updated) + 1;
    return { count, events: rows.slice(0, count).map(({ id, at }) => ({ type: "mark", id, at })) };
  }

  /**
   * What only a request tells: that it has a new prompt, or has lost a text with no compaction.
   * @param {Request} request
   */
  #newsIn({ held, prompt }) {
    const texts = held.filter((it) => !isWords(it));
    const before = this.link.takeDoubt() ? undefined : this.#held;
    const now = new Set(texts.map((it) => `${it.type} ${it.id} ${sizeOf(it)}`));
    this.#held = now;
    /** @type {SessionEvent[]} */
    const events = [];
    if (!before || [...before].some((it) => !now.has(it)))
      events.push({ type: "context_trimmed", kept: texts, from_hook: true });
    if (prompt && prompt.id !== this.#prompt) {
      const text = prompt.text?.slice(0, PROMPT_CHARACTERS);
      events.push({ type: "prompt_submitted", id: prompt.id, text, from_hook: true });
    }
    return events;
  }

  /**
   * @param {Step[]} steps
   * @param {Report} report
   */
  async #send(steps, report) {
    const batches = inBatches([...steps, { row: steps.at(-1)?.row ?? "", events: report.events }]);
    const take = report.take ?? "line";
    let answer;
    for (const [index, { row, events }] of batches.entries()) {
      const to = this.#cursorAt(row);
      const more = index < batches.length - 1 || undefined;
      const call = { from: this.#known?.cursor, to, more, take: more ? undefined : take };
      answer = await this.link.report("session.events", { ...call, events });
      if (!answer && this.link.wasRefused) {
        // Rows that the daemon refuses must not hold the cursor up for good.
        const rest = events.filter((it) => it.type === "mark" || it.from_hook);
        rest.push({ type: "row_skipped", cause: "unreadable", kind: "" });
        answer = await this.link.report("session.events", { ...call, events: rest });
      }
      if (!answer || answer.moved) break;
      if (this.#known) this.#known.cursor = to;
    }
    return answer;
  }
}
