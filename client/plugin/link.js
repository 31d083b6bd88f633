// One session's calls to the daemon: in order, never throwing, and never holding a request for long.
import { Unavailable } from "../js/errors.js";

/** @import { Client } from "../js/client.js" */
/** @import { Activity, Facts, Methods, Replay, SessionRef } from "../js/protocol.js" */

/**
 * @typedef {object} Screen The host's ways to reach the user. None of them throws.
 * @property {(line: string) => void} announce Shows what a replay has brought back.
 * @property {() => void} apologize Shows `APOLOGY`, unless the user wants no such lines.
 * @property {(trouble: unknown) => void} warn Logs a failure.
 */

export const APOLOGY =
  "Reprise could not restore anything yet: its daemon did not answer. " +
  "It will try again at the next step. `reprise doctor` tells why.";

/** How long a model request waits for a daemon that does not answer. */
export const Patience = Object.freeze({ routine: 250, payload: 2000 });
const MOST_UNSENT = 100;

export class Link {
  /** @type {SessionRef} Sent with each call. */
  ref;

  #daemon;
  #screen;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** A fact went unanswered. It should be in the spool, but that is checked when possible. */
  #inDoubt = false;
  /** @type {Replay | undefined} This epoch's context, for when the daemon does not answer. */
  #context;
  /** @type {string | undefined} The compaction that the host's context starts from. */
  #compaction;
  /** @type {string | undefined} The latest one whose replay the user was told had failed. */
  #apologizedFor;
  /** @type {{patience: number, deadline: number, failed: boolean} | undefined} The held request. */
  #waiting;
  /** @type {Activity[]} What went unanswered. The spool has it without its texts. */
  #unsent = [];

  /**
   * @param {SessionRef} ref
   * @param {Client} daemon
   * @param {Screen} screen
   */
  constructor(ref, daemon, screen) {
    this.ref = ref;
    this.#daemon = daemon;
    this.#screen = screen;
  }

  /** Resolves once all that has been reported so far is answered or spooled. */
  settled() {
    return this.#queue;
  }

  /**
   * Runs `work` after all earlier work. A failure is only logged: it must not reach the host.
   * @param {() => Promise<unknown>} work
   */
  inOrder(work) {
    this.#queue = this.#queue.then(work).catch((error) => this.#screen.warn(error));
    return this.#queue;
  }

  /**
   * As `inOrder`, for work that the host waits for.
   * @param {number} patience
   * @param {() => Promise<unknown>} work
   */
  holding(patience, work) {
    this.#beginWait(patience);
    return this.inOrder(work).finally(() => (this.#waiting = undefined));
  }

  /**
   * @template {keyof Facts} M
   * @param {M} method
   * @param {Omit<Facts[M]["params"], "session">} params
   */
  tell(method, params) {
    return this.inOrder(() => this.report(method, params));
  }

  /** @param {Activity} activity */
  tellActivity(activity) {
    return this.inOrder(() => this.reportActivity(activity));
  }

  /**
   * For a tool that loads a skill. Rejects if the skill is refused or the daemon does not answer.
   * @param {string} name
   */
  async load(name) {
    await this.#queue;
    try {
      return await this.#daemon.call("skills.load", { session: this.ref, name, invoker: "model" });
    } catch (error) {
      this.#inDoubt = true; // The daemon may yet record a load that the model never got.
      throw error;
    }
  }

  // The methods below are for work that is already in order.

  /**
   * Undefined if the fact was refused or spooled.
   * @template {keyof Facts} M
   * @param {M} method
   * @param {Omit<Facts[M]["params"], "session">} params
   */
  async report(method, params) {
    const fact = /** @type {Facts[M]["params"]} */ ({ ...params, session: this.ref });
    const result = await this.#daemon.report(method, fact, { timeout: this.#timeLeft() });
    if (!result) {
      this.#noteFailure();
      this.#inDoubt = true;
      this.#screen.warn(`${method}: ${this.#daemon.lastFailure}`);
    } else if ("announcement" in result && result.announcement) {
      this.#screen.announce(result.announcement);
    }
    return result;
  }

  /** @param {Activity} activity */
  async reportActivity(activity) {
    if (await this.report("session.activity", activity)) return;
    this.#unsent = [...this.#unsent, activity].slice(-MOST_UNSENT);
  }

  /** Sends again the activity that went unanswered. */
  async resend() {
    while (this.#unsent.length > 0) {
      try {
        const params = { ...this.#unsent[0], session: this.ref };
        await this.#daemon.call("session.activity", params, { timeout: this.#timeLeft() });
      } catch (error) {
        if (error instanceof Unavailable) return this.#noteFailure();
      }
      this.#unsent.shift();
    }
  }

  /**
   * A call that is not spooled. It rejects as `Client.call` does.
   * @template {keyof Methods} M
   * @param {M} method
   * @param {Methods[M]["params"]} params
   */
  async ask(method, params) {
    const timeout = this.#timeLeft() ?? this.#waiting?.patience ?? Patience.payload;
    try {
      return await this.#daemon.call(method, params, { timeout });
    } catch (error) {
      if (error instanceof Unavailable) this.#noteFailure();
      throw error;
    }
  }

  /**
   * The host has another context now, so the injections of the last one no longer apply.
   * @param {string | undefined} compaction The key of the one that it starts from.
   */
  beginContext(compaction) {
    this.#compaction = compaction;
    this.#context = undefined;
  }

  /**
   * What the request that is held up must carry.
   * @param {() => Promise<unknown>} catchUp Reports what is new in the request.
   * @param {() => void} startOver Makes the next `catchUp` report again what the daemon may lack.
   */
  async injections(catchUp, startOver) {
    await this.resend();
    await catchUp();
    let context = await this.#fetchContext();
    if (context && (this.#inDoubt || this.#lostSome(context))) {
      this.#inDoubt = false;
      startOver();
      this.#beginWait(Patience.payload);
      await catchUp();
      context = await this.#fetchContext();
    }
    this.#context = context ?? this.#context;
    if (!this.#context && !this.ref.parent && this.#compaction !== this.#apologizedFor) {
      this.#apologizedFor = this.#compaction;
      if (this.#compaction) this.#screen.apologize();
    }
    return this.#context?.injections ?? [];
  }

  async #fetchContext() {
    try {
      const context = await this.ask("session.context", { session: this.ref });
      if (context.announcement) this.#screen.announce(context.announcement);
      return context;
    } catch (error) {
      this.#screen.warn(error);
      return undefined;
    }
  }

  /**
   * Whether the daemon has forgotten this session, or moved on without it.
   * @param {Replay} context
   */
  #lostSome({ epoch, injections }) {
    const before = this.#context;
    return before && (epoch !== before.epoch || injections.length < before.injections.length);
  }

  /** @param {number} patience */
  #beginWait(patience) {
    this.#waiting = { patience, deadline: performance.now() + patience, failed: false };
  }

  #noteFailure() {
    if (this.#waiting) this.#waiting.failed = true;
  }

  /** Once a call has failed, the rest share one deadline, so that their waits do not add up. */
  #timeLeft() {
    if (!this.#waiting?.failed) return undefined;
    return Math.max(1, this.#waiting.deadline - performance.now());
  }
}
