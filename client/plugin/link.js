// One session's calls to the daemon: in order, never throwing, and never holding a request for long.
import { ErrorCode, Unavailable } from "../js/errors.js";

/** @import { Client } from "../js/client.js" */
/** @import { Facts, Methods, SessionRef } from "../js/protocol.js" */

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

/** @type {number[]} The daemon's errors for input that it would refuse again. */
const BAD_INPUT = [ErrorCode.invalidParams, ErrorCode.overLimit];

export class Link {
  /** @type {SessionRef} Sent with each call. */
  ref;
  screen;
  /** The last `report` had no result because of what it held. */
  wasRefused = false;

  #daemon;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** The daemon may have recorded a load that the model never got. */
  #inDoubt = false;
  /** @type {number} How long a call of the work in hand may take. */
  #patience = Patience.routine;
  /** When a call last went unanswered, by `performance.now()`. */
  #failedAt = -1;

  /**
   * @param {SessionRef} ref
   * @param {Client} daemon
   * @param {Screen} screen
   */
  constructor(ref, daemon, screen) {
    this.ref = ref;
    this.#daemon = daemon;
    this.screen = screen;
  }

  /** Resolves once all that has been reported so far is answered or given up. */
  settled() {
    return this.#queue;
  }

  /**
   * Runs `work` after all earlier work. A failure is only logged: it must not reach the host.
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T | undefined>}
   */
  inOrder(work) {
    const done = this.#queue.then(work).catch((error) => void this.screen.warn(error));
    this.#queue = done;
    return done;
  }

  /**
   * As `inOrder`, for work that the host waits for. If earlier work fails meanwhile, the time spent
   * on that counts, so that the waits for a frozen daemon do not add up.
   * @template T
   * @param {number} patience
   * @param {() => Promise<T>} work
   */
  holding(patience, work) {
    const since = performance.now();
    return this.inOrder(() => {
      this.#patience = Math.max(1, patience - Math.max(0, this.#failedAt - since));
      return work().finally(() => (this.#patience = Patience.routine));
    });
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
      this.#inDoubt = true;
      throw error;
    }
  }

  /** Whether a load has failed since this was last asked. */
  takeDoubt() {
    const wasInDoubt = this.#inDoubt;
    this.#inDoubt = false;
    return wasInDoubt;
  }

  // The methods below are for work that is already in order.

  /**
   * Undefined if the fact was refused or not answered.
   * @template {keyof Facts} M
   * @param {M} method
   * @param {Omit<Facts[M]["params"], "session">} params
   */
  async report(method, params) {
    const fact = /** @type {Facts[M]["params"]} */ ({ ...params, session: this.ref });
    const result = await this.#daemon.report(method, fact, { timeout: this.#patience });
    this.wasRefused = !result && BAD_INPUT.includes(this.#daemon.lastErrorCode ?? 0);
    if (!result) {
      this.#failedAt = performance.now();
      this.screen.warn(`${method}: ${this.#daemon.lastFailure}`);
    } else if ("announcement" in result && result.announcement) {
      this.screen.announce(result.announcement);
    }
    return result;
  }

  /**
   * As `report`, for a query.
   * @template {keyof Methods} M
   * @param {M} method
   * @param {Methods[M]["params"]} params
   */
  async ask(method, params) {
    try {
      return await this.#daemon.call(method, params, { timeout: this.#patience });
    } catch (error) {
      if (error instanceof Unavailable) this.#failedAt = performance.now();
      this.screen.warn(error);
      return undefined;
    }
  }
}
