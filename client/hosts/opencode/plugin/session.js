// One OpenCode session: what each hook does for it.
import { ticket } from "../../../plugin/environment.js";
import { Follower } from "../../../plugin/follower.js";
import { Link } from "../../../plugin/link.js";
import { isWords } from "../../../plugin/sent.js";
import { contentOf } from "./content.js";
import { lastTurn, splice, syntheticPart } from "./messages.js";
import { contentByRow, requestOf, SessionRecord, usageIn } from "./record.js";

/** @import { Part, UserMessage } from "@opencode-ai/sdk" */
/** @import { Client } from "../../../js/client.js" */
/** @import { Host } from "./host.js" */
/** @import { Entry } from "./messages.js" */

export class Session {
  link;

  #host;
  #follower;
  /** @type {string | undefined} The turn at which its folder was last asked for: it can move. */
  #identified = "";
  /** The next list of messages is for the summarizer. */
  #isSummarizing = false;
  /** @type {Entry[]} The request on its way, which the user's other plugins may still change. */
  #outgoing = [];
  /** @type {string | undefined} Of the last model request. Until one, parts are a fork's copies. */
  #agent;

  /**
   * @param {string} id
   * @param {Client} daemon
   * @param {Host} host
   */
  constructor(id, daemon, host) {
    this.#host = host;
    const mode = process.env.OPENCODE_AGENT_SKILLS_SUPERPOWERS_MODE?.toLowerCase();
    const superpowers = mode ? mode === "true" : undefined;
    const { directory } = host;
    const ref = { host: host.variant.name, id, directory, superpowers, recall_tool: "recall" };
    const attended = !process.argv.includes("run");
    this.link = new Link({ ...ref, attended, ticket: ticket() }, daemon, host);
    this.#follower = new Follower(this.link, new SessionRecord(id, host));
  }

  /**
   * Adds this epoch's injections to a model request. The summarizer's gets none.
   * @param {Entry[]} messages Changed in place.
   */
  async transform(messages) {
    this.#outgoing = messages;
    const request = requestOf(messages);
    if (this.#isSummarizing) {
      this.#isSummarizing = false;
      await this.#follower.noteSent({ ...request.sent, until: 0 });
    } else {
      this.#describe(async () => lastTurn(messages));
      splice(messages, await this.#follower.injectionsFor(request));
    }
  }

  /**
   * The request is final now, so its prompts are as the model gets them.
   * @param {string} agent
   */
  requestSent(agent) {
    this.#agent = agent;
    this.#isSummarizing = false;
    void this.#follower.settle(contentByRow(this.#outgoing));
    this.#outgoing = [];
  }

  /**
   * Reports a request's figures at once, since OpenCode may exit before its record is read again.
   * @param {Part} part
   */
  partUpdated(part) {
    const usage = this.#agent ? usageIn(part, this.#agent === "compaction") : [];
    const events = usage.map((event) => ({ ...event, from_hook: true }));
    if (events.length > 0)
      void this.link.inOrder(() => this.link.report("session.events", { events }));
  }

  turnEnded() {
    return this.#follower.report([{ type: "turn_ended" }]);
  }

  /** Returns what to tell the summarizer, if the daemon answers. */
  async compacting() {
    this.#isSummarizing = true;
    if (!this.link.ref.agent) this.#describe(() => this.#lastTurn());
    return (await this.#follower.report([{ type: "compaction_began" }], "guidance"))?.guidance;
  }

  /**
   * Records a compaction as it ends, since the next request may be a long way off. Where OpenCode
   * does not show its requests, the replay is stored as a message.
   */
  async compacted() {
    const take = this.#host.showsRequests === false ? "owed" : "nothing";
    const injections = (await this.#follower.report([], take))?.injections ?? [];
    const turn = injections.length > 0 && (await this.#lastTurn());
    if (turn) await this.#host.store(turn, injections);
  }

  /**
   * Where OpenCode does not show its requests: adds what is owed to a new message.
   * @param {UserMessage} info
   * @param {Part[]} parts
   */
  async addOwed(info, parts) {
    this.#describe(async () => info);
    const text = contentOf({ info, parts }).find(isWords)?.text;
    const { id, sessionID } = info;
    const replay = await this.#follower.report([{ type: "prompt_submitted", id, text }], "owed");
    for (const each of replay?.injections ?? []) parts.push(syntheticPart(each, sessionID, id));
  }

  delete() {
    return this.link.inOrder(() => this.link.report("session.delete", {}));
  }

  async #lastTurn() {
    return lastTurn((await this.#host.history(this.link.ref.id)) ?? []);
  }

  /**
   * Brings what each call says of the session up to date, before the next call is made.
   * @param {() => Promise<UserMessage | undefined>} findTurn
   */
  #describe(findTurn) {
    void this.link.inOrder(async () => {
      const { ref } = this.link;
      const turn = await findTurn();
      const [session, listed_skills, setup, sizes, denied_skills] = await Promise.all([
        this.#identified === turn?.id ? undefined : this.#host.session(ref.id),
        this.#host.listedSkills(),
        this.#host.setup(),
        turn && this.#host.sizes(turn.model),
        turn && this.#host.deniedSkills(turn.agent),
      ]);
      Object.assign(ref, { listed_skills, setup });
      if (session) {
        this.#identified = turn?.id;
        Object.assign(ref, { directory: session.directory, parent: session.parentID });
      }
      if (turn) Object.assign(ref, { model: turn.model, agent: turn.agent, denied_skills }, sizes);
    });
  }
}
