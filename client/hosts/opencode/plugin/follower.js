// Follows one OpenCode session and keeps the daemon in step with it.
//
// The messages that are about to be sent are the truth. Events only let the daemon know sooner, so
// one that is lost or late changes nothing that the model sees.
import {
  contextAfter,
  lastPrompt,
  lastSummary,
  lastTurn,
  promptText,
  skillsIn,
  splice,
  syntheticPart,
} from "./messages.js";

/** @import { Part, StepFinishPart, UserMessage } from "@opencode-ai/sdk" */
/** @import { Client } from "../../../js/client.js" */
/** @import { Facts, Replay, SessionRef } from "../../../js/protocol.js" */
/** @import { Host } from "./host.js" */
/** @import { Entry } from "./messages.js" */

const QUICK_MS = 250;
const PAYLOAD_MS = 2000;

export class Follower {
  /** The session began in this process, so it is not being resumed. */
  isNew = false;
  /** A model request has been made. Until then, usage events are a fork's copied history. */
  isLive = false;
  /** The next list of messages is for the summarizer. */
  summarizing = false;
  /** @type {string | undefined} The message that the summarizer is writing or wrote last. */
  summarizerMessage;

  #daemon;
  #host;
  /** @type {SessionRef} */
  #ref;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #identified = false;
  /** The daemon has been given the history, and all changes to it since. */
  #synced = false;
  /** A fact went unanswered. It should be in the spool, but that is checked when possible. */
  #inDoubt = false;
  /** @type {string | undefined} */
  #summaryId;
  /** @type {string | undefined} */
  #promptId;
  /** The summary and prompt that a request has already waited for a payload at. */
  #waitedAt = "";
  /** @type {Replay | undefined} This epoch's context, for when the daemon does not answer. */
  #context;
  /** @type {{deadline: number, failed: boolean} | undefined} The model request that is held up. */
  #waiting;

  /**
   * @param {string} id
   * @param {Client} daemon
   * @param {Host} host
   */
  constructor(id, daemon, host) {
    this.#daemon = daemon;
    this.#host = host;
    const mode = process.env.OPENCODE_AGENT_SKILLS_SUPERPOWERS_MODE?.toLowerCase();
    const superpowers = mode ? mode === "true" : undefined;
    this.#ref = { host: "opencode", id, directory: host.directory, superpowers };
  }

  /** Resolves once all that has been reported so far is answered or spooled. */
  settled() {
    return this.#queue;
  }

  /** Messages were removed or pruned. */
  historyChanged() {
    void this.#inOrder(async () => (this.#synced = false));
  }

  /**
   * @template {keyof Facts} M
   * @param {M} method
   * @param {Omit<Facts[M]["params"], "session">} params
   */
  tell(method, params) {
    return this.#inOrder(() => this.#report(method, params));
  }

  /** @param {StepFinishPart} step */
  stepFinished({ id, messageID, tokens }) {
    const input = tokens.input + tokens.cache.read + tokens.cache.write;
    const output = tokens.output + tokens.reasoning;
    if (!this.isLive || input + output === 0) return;
    void this.tell("session.usage", {
      key: id,
      input_tokens: input,
      output_tokens: output,
      cached_tokens: tokens.cache.read,
      auxiliary: messageID === this.summarizerMessage,
    });
  }

  /**
   * For `use_skill`. Rejects if the skill is refused or the daemon does not answer.
   * @param {string} name
   */
  async load(name) {
    await this.#queue;
    try {
      return await this.#daemon.call("skills.load", { session: this.#ref, name, invoker: "model" });
    } catch (error) {
      this.#inDoubt = true; // The daemon may yet record a load that the model never got.
      throw error;
    }
  }

  /**
   * Adds this epoch's injections to a model request.
   * @param {Entry[]} messages
   */
  inject(messages) {
    const place = `${lastSummary(messages)?.info.id} ${lastPrompt(messages)?.id}`;
    const patience = this.#synced && place === this.#waitedAt ? QUICK_MS : PAYLOAD_MS;
    this.#waitedAt = place;
    this.#waiting = { deadline: performance.now() + patience, failed: false };

    return this.#inOrder(async () => {
      await this.#describe(lastTurn(messages));
      await this.#catchUp(messages);
      let context = await this.#fetchContext(patience);
      if (context && (this.#inDoubt || this.#lostSome(context))) {
        this.#synced = this.#inDoubt = false;
        this.#waiting = { deadline: performance.now() + PAYLOAD_MS, failed: false };
        await this.#catchUp(messages);
        context = await this.#fetchContext(PAYLOAD_MS);
      }
      this.#context = context ?? this.#context;
      splice(messages, this.#context?.injections ?? []);
    }).finally(() => (this.#waiting = undefined));
  }

  /**
   * Records a compaction as it ends, since the next request may be a long way off.
   * @param {boolean} store Whether the replay must be stored as a message: see `addOwed`.
   */
  compacted(store) {
    return this.#inOrder(async () => {
      const history = await this.#host.history(this.#ref.id);
      const summary = history && lastSummary(history);
      if (!history || !summary) return;
      const context = contextAfter(history, summary);
      const turn = lastTurn(history);
      await this.#describe(turn);
      // Unless it is stored now, the replay stays owed until a request really carries it.
      const replay = store
        ? await this.#reportCompaction(summary, context, true)
        : await this.#followCompaction(summary, context, history);
      if (store && turn && replay?.injections.length)
        await this.#host.store(turn, replay.injections);

      const text = summary.parts.map((part) => (part.type === "text" ? part.text : "")).join("");
      if (text) await this.#report("session.summary", { key: summary.info.id, text });
    });
  }

  /**
   * For versions of OpenCode without the transform hook: adds what is owed to a new message.
   * @param {UserMessage} message
   * @param {Part[]} parts
   */
  addOwed(message, parts) {
    return this.#inOrder(async () => {
      await this.#describe(message);
      const replay = await this.#report("session.message", {
        key: message.id,
        text: promptText(parts),
      });
      for (const injection of replay?.injections ?? []) {
        parts.push(syntheticPart(injection, message.sessionID, message.id));
      }
    });
  }

  /**
   * Runs `work` after all earlier work. A failure is logged: a hook that throws kills the turn.
   * @param {() => Promise<unknown>} work
   */
  #inOrder(work) {
    this.#queue = this.#queue.then(work).catch((error) => this.#host.warn(error));
    return this.#queue;
  }

  /** @param {UserMessage | undefined} turn */
  async #describe(turn) {
    const [session, listed, window, denied] = await Promise.all([
      this.#identified ? undefined : this.#host.session(this.#ref.id),
      this.#host.listedSkills(),
      turn && this.#host.contextWindow(turn.model),
      turn && this.#host.deniedSkills(turn.agent),
    ]);
    this.#ref = { ...this.#ref, listed_skills: listed };
    if (session) {
      this.#identified = true;
      this.#ref = { ...this.#ref, directory: session.directory, parent: session.parentID };
    }
    if (turn) {
      const { model, agent } = turn;
      this.#ref = { ...this.#ref, model, agent, context_window: window, denied_skills: denied };
    }
  }

  /** @param {Entry[]} messages */
  async #catchUp(messages) {
    const summary = lastSummary(messages);
    await this.#followCompaction(summary, messages);
    const key = lastPrompt(messages)?.id;
    if (!key || key === this.#promptId) return;
    if (!this.isNew && !this.#promptId) await this.#report("session.resumed", {});
    this.#promptId = key;
    const text = promptText(messages.find(({ info }) => info.id === key)?.parts ?? []);
    await this.#report("session.message", { key, text, deliver: false });
  }

  /**
   * Brings the daemon to the epoch that starts at `summary`.
   * @param {Entry | undefined} summary
   * @param {Entry[]} context
   * @param {Entry[]} [history]
   * @returns {Promise<undefined>}
   */
  async #followCompaction(summary, context, history) {
    const key = summary?.info.id;
    if (key !== this.#summaryId) {
      this.#context = undefined;
      // No summary, or one that the daemon already knows, means a revert.
      const replay =
        this.#synced && summary && (await this.#reportCompaction(summary, context, false));
      if (!summary || (replay && replay.repeat)) this.#synced = false;
      this.#summaryId = key;
    }
    if (this.#synced) return;

    history ??= summary ? await this.#host.history(this.#ref.id) : context;
    if (history) {
      this.#synced = true;
      await this.#report("session.sync", {
        compaction_key: key,
        loaded: skillsIn(history).loaded,
        present: skillsIn(context).present,
        deliver: false,
      });
    } else if (summary) {
      await this.#reportCompaction(summary, context, false);
    }
  }

  /**
   * @param {Entry} summary
   * @param {Entry[]} context
   * @param {boolean} deliver
   */
  #reportCompaction(summary, context, deliver) {
    const kept = skillsIn(context).present;
    return this.#report("session.compacted", { key: summary.info.id, kept, deliver });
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
  async #fetchContext(patience) {
    const timeout = this.#timeLeft() ?? patience;
    try {
      return await this.#daemon.call("session.context", { session: this.#ref }, { timeout });
    } catch (error) {
      this.#host.warn(error);
      return undefined;
    }
  }

  /**
   * @template {keyof Facts} M
   * @param {M} method
   * @param {Omit<Facts[M]["params"], "session">} params
   */
  async #report(method, params) {
    const fact = /** @type {Facts[M]["params"]} */ ({ ...params, session: this.#ref });
    const result = await this.#daemon.report(method, fact, { timeout: this.#timeLeft() });
    if (!result) {
      if (this.#waiting) this.#waiting.failed = true;
      this.#inDoubt = true;
      this.#host.warn(`${method}: ${this.#daemon.lastFailure}`);
    }
    return result;
  }

  /** Once a call has failed, the rest share one deadline, so that their waits do not add up. */
  #timeLeft() {
    if (!this.#waiting?.failed) return undefined;
    return Math.max(1, this.#waiting.deadline - performance.now());
  }
}
