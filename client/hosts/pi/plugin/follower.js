// Follows one pi session and keeps the daemon in step with it.
//
// The messages that are about to be sent are the truth. pi's record adds when each was given, and
// which compaction, fork or move in the tree has led to them.
import { RpcError } from "../../../js/errors.js";
import { Patience } from "../../../plugin/link.js";
import { findingsIn, isLone, presentIn } from "./findings.js";
import { describeSkills, sessionIdIn } from "./host.js";
import { spliced } from "./messages.js";
import { News } from "./news.js";
import { recordOf, requestsIn } from "./record.js";

/** @import { ExtensionContext, Skill } from "@earendil-works/pi-coding-agent" */
/** @import { Link } from "../../../plugin/link.js" */
/** @import { Finding } from "./findings.js" */
/** @import { Message } from "./messages.js" */
/** @import { SessionRecord } from "./record.js" */

/** Enough of a prompt to suggest skills by. */
const PROMPT_CHARACTERS = 20_000;

export class Follower {
  link;

  #manager;
  #place;
  #news = new News();
  /** When this run took up a session that had begun in another, until that is reported. */
  #resumedAt;
  /** How many of the record's entries have had their usage reported, or are from an earlier run. */
  #counted;
  /** The daemon has been asked what it knows of the session. */
  #isMet = false;
  /** The daemon has been told what the context holds, and nothing has left it since. */
  #synced = false;
  /** @type {Set<string>} The moves in the tree that have been reported. */
  #jumps = new Set();
  /** @type {string[]} What stands for each text in the context that may show a skill. */
  #held = [];
  /** @type {string | undefined} */
  #compactionId;
  /** @type {string | undefined} */
  #promptKey;
  /** The compaction and prompt that a request has already waited for a payload at. */
  #waitedAt = "";

  /**
   * @param {Link} link
   * @param {ExtensionContext["sessionManager"]} manager
   * @param {string} directory
   */
  constructor(link, manager, directory) {
    this.link = link;
    this.#manager = manager;
    this.#place = { directory, loneSkills: new Map() };
    const entries = manager.getEntries();
    this.#counted = entries.length;
    this.#resumedAt = entries.some(({ type }) => type === "message") ? Date.now() : undefined;
  }

  /** @param {Skill[]} skills Those that pi has found. */
  noteSkills(skills) {
    Object.assign(this.link.ref, describeSkills(skills));
    const lone = skills.filter(({ filePath }) => isLone(filePath));
    this.#place.loneSkills = new Map(lone.map(({ filePath, name }) => [filePath, name]));
  }

  /**
   * The request with this epoch's injections.
   * @param {Message[]} messages
   */
  async inject(messages) {
    const record = recordOf(this.#manager);
    const sent = findingsIn(messages, this.#place);
    const prompt = record.steps.findLast(({ message }) => message.role === "user");
    const place = `${record.compaction?.id} ${prompt?.key}`;
    const patience = place === this.#waitedAt ? Patience.routine : Patience.payload;
    this.#waitedAt = place;

    const startOver = () => {
      this.#synced = false;
      this.#news.repeatSightings();
    };
    await this.link.holding(patience, async () => {
      const injections = await this.link.injections(() => this.#catchUp(record, sent), startOver);
      messages = spliced(messages, injections);
    });
    return messages;
  }

  /** The daemon is first asked what it knows, since any fact makes the session look up to date. */
  compacting() {
    const record = recordOf(this.#manager);
    void this.link.inOrder(async () => {
      if (!this.#isMet) await this.#meet(record);
      await this.link.report("session.compacting", {});
    });
  }

  /** Records a compaction that no request follows, since the next may be a long way off. */
  followCompaction() {
    const record = recordOf(this.#manager);
    if (record.compaction?.id === this.#compactionId) return this.link.settled();
    return this.link.holding(Patience.payload, async () => {
      await this.link.resend();
      await this.#catchUp(record);
    });
  }

  /** Reports the requests that pi has recorded since the last call. */
  countUsage() {
    const entries = this.#manager.getEntries();
    for (const request of requestsIn(entries.slice(this.#counted)))
      void this.link.tell("session.usage", request);
    this.#counted = entries.length;
  }

  /**
   * @param {SessionRecord} record
   * @param {Map<string, Finding>} [sent] The findings of the request, if one is on its way.
   */
  async #catchUp(record, sent) {
    if (!this.#isMet) await this.#meet(record);
    await this.#followJumps(record);

    const { sightings, activity } = this.#news.take(record, this.#place, sent);
    if (sightings.length > 0) await this.link.report("skills.observed", { given: sightings });
    if (Object.keys(activity).length > 0) await this.link.reportActivity(activity);
    await this.#followContext(record, sent ?? this.#news.expected(record, this.#place));

    const prompt = sent && record.steps.findLast(({ message }) => message.role === "user");
    if (!prompt || prompt.key === this.#promptKey) return;
    const key = (this.#promptKey = prompt.key);
    const text = sent.get(key)?.words?.slice(0, PROMPT_CHARACTERS);
    await this.link.report("session.message", { key, text, deliver: false });
  }

  /** @param {SessionRecord} record */
  async #meet({ source }) {
    this.#isMet = true;
    if (this.#resumedAt === undefined) return;
    const sourceId = source && (await sessionIdIn(source.file));
    this.#news.knownUntil =
      (await this.#lastHeardOf(this.link.ref.id)) ||
      (sourceId ? await this.#lastHeardOf(sourceId) : 0);
    if (sourceId)
      await this.link.report("session.forked", {
        source: sourceId,
        key: sourceId,
        until: source.until,
      });
    await this.link.report("session.resumed", { at: this.#resumedAt });
  }

  /**
   * 0 for a session that the daemon does not know. If it does not answer, it is taken to be up to date.
   * @param {string} id
   */
  async #lastHeardOf(id) {
    try {
      const session = { host: this.link.ref.host, id };
      return (await this.link.ask("session.get", { session })).updated;
    } catch (error) {
      return error instanceof RpcError ? 0 : (this.#resumedAt ?? 0);
    }
  }

  /** @param {SessionRecord} record */
  async #followJumps({ jumps, compaction }) {
    for (const jump of jumps.filter(({ key }) => !this.#jumps.has(key))) {
      this.#jumps.add(jump.key);
      this.#synced = false;
      this.link.beginContext(compaction?.id);
      await this.link.report("session.rewound", { ...jump, work_only: true });
    }
  }

  /**
   * Tells what the context holds, after a compaction or if anything else has left it.
   * @param {SessionRecord} record
   * @param {Map<string, Finding>} findings
   */
  async #followContext({ compaction }, findings) {
    const held = [...findings].flatMap(([key, { sightings }]) =>
      sightings.map(({ text }) => `${key} ${text?.length}`),
    );
    const isNew = compaction?.id !== this.#compactionId;
    const isIntact = this.#held.every((each) => held.includes(each));
    this.#held = held;
    if (this.#synced && !isNew && isIntact) return;

    this.#synced = true;
    this.#compactionId = compaction?.id;
    if (isNew) this.link.beginContext(compaction?.id);
    await this.link.report("session.sync", {
      compaction_key: compaction?.id,
      loaded: [],
      keep_loaded: true,
      present: presentIn(findings),
      deliver: false,
    });
    if (isNew && compaction?.summary)
      await this.link.report("session.summary", { key: compaction.id, text: compaction.summary });
  }
}
