// Follows one OpenCode session and keeps the daemon in step with it.
//
// The messages that are about to be sent are the truth. Events only let the daemon know sooner, so
// one that is lost or late changes nothing that the model sees.
import { Link, Patience } from "../../../plugin/link.js";
import {
  contextAfter,
  lastPrompt,
  lastSummary,
  lastTurn,
  OWN_ID,
  promptText,
  sourceOfFork,
  splice,
  syntheticPart,
  timeBefore,
} from "./messages.js";
import { sightingsIn } from "./sightings.js";
import { heldIn, promptsIn, wordsOf } from "./words.js";

/** @import { Part, StepFinishPart, UserMessage } from "@opencode-ai/sdk" */
/** @import { Client } from "../../../js/client.js" */
/** @import { SessionRef } from "../../../js/protocol.js" */
/** @import { Host } from "./host.js" */
/** @import { Entry } from "./messages.js" */

export class Follower {
  /** The session began in this process, so it is not being resumed. */
  isNew = false;
  /** A model request has been made. Until then, usage events are a fork's copied history. */
  isLive = false;
  /** The next list of messages is for the summarizer. */
  summarizing = false;
  /** @type {string | undefined} The message that the summarizer is writing or wrote last. */
  summarizerMessage;

  link;

  #daemon;
  #host;
  /** @type {string | undefined} The turn at which its folder was last asked for: it can move. */
  #identified = "";
  /** The daemon has been given the history, and all changes to it since. */
  #synced = false;
  /** Messages have been removed since the last request, as by a revert. */
  #reverted = false;
  /** @type {Set<string>} The parts whose sightings have been reported. */
  #reported = new Set();
  /** @type {string | undefined} */
  #summaryId;
  /** @type {string | undefined} */
  #promptId;
  /** The summary and prompt that a request has already waited for a payload at. */
  #waitedAt = "";
  /** @type {Entry[]} The request on its way, which the user's other plugins may still change. */
  #outgoing = [];
  /** @type {Set<string>} The prompts whose words have been reported. */
  #heard = new Set();
  #isInTurn = false;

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
    /** @type {SessionRef} */
    const ref = {
      host: "opencode",
      id,
      directory: host.directory,
      superpowers,
      bookmark: host.archive,
      recall_tool: "recall",
    };
    this.link = new Link(ref, daemon, host);
  }

  /** @param {"removed" | "pruned"} change */
  historyChanged(change) {
    void this.link.inOrder(async () => {
      this.#synced = false;
      this.#reverted ||= change === "removed";
    });
  }

  /**
   * The summarizer's messages may have a load that no request has shown yet.
   * @param {Entry[]} messages
   */
  summarize(messages) {
    this.#outgoing = messages;
    return this.link.inOrder(() => this.#observe(messages));
  }

  /** The request is final now, so its prompts are as the model gets them. */
  requestSent() {
    const prompts = promptsIn(this.#outgoing).filter(({ info }) => !this.#heard.has(info.id));
    const joins_turn = this.#isInTurn && prompts.length === 1;
    this.#outgoing = [];
    this.#isInTurn = true;
    if (prompts.length === 0 || this.link.ref.parent) return this.link.settled();
    for (const { info } of prompts) this.#heard.add(info.id);
    return this.link.inOrder(async () => {
      const stored = await Promise.all(
        prompts.map(({ info }) => this.#host.message(this.link.ref.id, info.id)),
      );
      const words = prompts.map((prompt, at) => ({ ...wordsOf(prompt, stored[at]), joins_turn }));
      await this.link.reportActivity({ words });
    });
  }

  turnEnded() {
    if (this.#isInTurn) void this.link.tellActivity({ turn_ended: Date.now() });
    this.#isInTurn = false;
  }

  /** What to tell the summarizer, if the daemon answers. */
  async guidance() {
    await this.link.settled();
    const params = { session: this.link.ref };
    return (await this.#daemon.call("compaction.guidance", params, { timeout: Patience.payload }))
      .text;
  }

  /** @param {StepFinishPart} step */
  stepFinished({ id, messageID, tokens }) {
    const input = tokens.input + tokens.cache.read + tokens.cache.write;
    const output = tokens.output + tokens.reasoning;
    if (!this.isLive || input + output === 0) return;
    void this.link.tell("session.usage", {
      key: id,
      input_tokens: input,
      output_tokens: output,
      cached_tokens: tokens.cache.read,
      auxiliary: messageID === this.summarizerMessage,
    });
  }

  /**
   * Adds this epoch's injections to a model request.
   * @param {Entry[]} messages
   */
  inject(messages) {
    const place = `${lastSummary(messages)?.info.id} ${lastPrompt(messages)?.id}`;
    const patience = this.#synced && place === this.#waitedAt ? Patience.routine : Patience.payload;
    this.#waitedAt = place;
    this.#outgoing = messages;

    const startOver = () => {
      this.#synced = false;
      this.#reported.clear();
    };
    return this.link.holding(patience, async () => {
      await this.#describe(lastTurn(messages));
      splice(messages, await this.link.injections(() => this.#catchUp(messages), startOver));
    });
  }

  /**
   * Records a compaction as it ends, since the next request may be a long way off.
   * @param {boolean} store Whether the replay must be stored as a message: see `addOwed`.
   */
  compacted(store) {
    return this.link.inOrder(async () => {
      const history = await this.#host.history(this.link.ref.id);
      const summary = history && lastSummary(history);
      if (!history || !summary) return;
      const context = contextAfter(history, summary);
      const turn = lastTurn(history);
      await this.#describe(turn);
      await this.link.resend();
      // Of a prompt, only a request shows what the user's other plugins have left.
      await this.#observe(history.filter(({ info }) => store || info.role === "assistant"));
      // Unless it is stored now, the replay stays owed until a request really carries it.
      const replay = store
        ? await this.#reportCompaction(summary, context, true)
        : await this.#followCompaction(summary, context, history);
      if (store && turn && replay?.injections.length)
        await this.#host.store(turn, replay.injections);

      const text = summary.parts.map((part) => (part.type === "text" ? part.text : "")).join("");
      if (text) await this.link.report("session.summary", { key: summary.info.id, text });
    });
  }

  /**
   * For versions of OpenCode without the transform hook: adds what is owed to a new message.
   * @param {UserMessage} message
   * @param {Part[]} parts
   */
  addOwed(message, parts) {
    return this.link.inOrder(async () => {
      await this.#describe(message);
      const replay = await this.link.report("session.message", {
        key: message.id,
        text: promptText(parts),
        words: wordsOf({ info: message, parts }, { info: message, parts }),
      });
      for (const injection of replay?.injections ?? []) {
        parts.push(syntheticPart(injection, message.sessionID, message.id));
      }
    });
  }

  /** @param {UserMessage | undefined} turn */
  async #describe(turn) {
    const [session, listed, setup, window, denied] = await Promise.all([
      this.#identified === turn?.id ? undefined : this.#host.session(this.link.ref.id),
      this.#host.listedSkills(),
      this.#host.setup(),
      turn && this.#host.contextWindow(turn.model),
      turn && this.#host.deniedSkills(turn.agent),
    ]);
    this.link.ref = { ...this.link.ref, listed_skills: listed, setup };
    if (session) {
      this.#identified = turn?.id;
      this.link.ref = { ...this.link.ref, directory: session.directory, parent: session.parentID };
    }
    if (turn) {
      const { model, agent } = turn;
      this.link.ref = {
        ...this.link.ref,
        model,
        agent,
        context_window: window,
        denied_skills: denied,
      };
    }
  }

  /** @param {Entry[]} messages */
  async #catchUp(messages) {
    const summary = lastSummary(messages);
    const prompt = lastPrompt(messages);
    if (prompt && this.#reverted) {
      const until = prompt.time.created - 1;
      const after = timeBefore(messages, prompt);
      await this.link.report("session.rewound", { after, until, work_only: true });
    }
    this.#reverted = false;
    if (this.#synced) await this.#observe(messages, summary?.info.id === this.#summaryId);
    await this.#followCompaction(summary, messages);
    const key = prompt?.id;
    if (!key || key === this.#promptId) return;
    // The host was restarted before this prompt, whose turn is running.
    if (!this.isNew && !this.#promptId && prompt)
      await this.link.report("session.resumed", { at: prompt.time.created - 1 });
    this.#promptId = key;
    const text = promptText(messages.find(({ info }) => info.id === key)?.parts ?? []);
    await this.link.report("session.message", { key, text, deliver: false });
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
      this.link.beginContext(key);
      // No summary, or one that the daemon already knows, means a revert.
      const replay =
        this.#synced && summary && (await this.#reportCompaction(summary, context, false));
      if (!summary || (replay && replay.repeat)) this.#synced = false;
      this.#summaryId = key;
    }
    if (this.#synced) return;

    history ??= summary ? await this.#host.history(this.link.ref.id) : context;
    if (history) {
      this.#synced = true;
      await this.#followFork(history);
      // A request's own messages come as the user's other plugins have left them.
      const sent = new Map(context.map((entry) => [entry.info.id, entry]));
      await this.#observe(history.map((entry) => sent.get(entry.info.id) ?? entry));
      await this.link.report("session.sync", {
        compaction_key: key,
        loaded: this.#sightings(history).map(({ item }) => item),
        present: [...this.#presentIn(context), ...heldIn(context)],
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
    const kept = [...this.#presentIn(context), ...heldIn(context)];
    return this.link.report("session.compacted", { key: summary.info.id, kept, deliver });
  }

  /** @param {Entry[]} history */
  async #followFork(history) {
    const source = sourceOfFork(history, this.link.ref.id);
    const prompt = lastPrompt(history);
    if (!source || !prompt) return;
    await this.link.report("session.forked", {
      source,
      key: source,
      until: timeBefore(history, prompt),
    });
  }

  /** @param {Entry[]} messages */
  #sightings(messages) {
    const others = messages.filter(({ info }) => !info.id.startsWith(OWN_ID));
    return sightingsIn(others, this.link.ref.directory ?? this.#host.directory);
  }

  /** @param {Entry[]} context */
  #presentIn(context) {
    return this.#sightings(context).flatMap(({ item, isPruned }) => (isPruned ? [] : [item]));
  }

  /**
   * Reports the sightings in `messages` that are new.
   * @param {Entry[]} messages
   * @param {boolean} [areContext] They are all that the daemon's epoch holds.
   */
  async #observe(messages, areContext) {
    const fresh = this.#sightings(messages).filter(({ part }) => !this.#reported.has(part));
    if (fresh.length === 0) return;
    for (const { part } of fresh) this.#reported.add(part);
    await this.link.report("skills.observed", {
      given: fresh.map(({ item }) => item),
      present: areContext ? this.#presentIn(messages) : undefined,
    });
  }
}
