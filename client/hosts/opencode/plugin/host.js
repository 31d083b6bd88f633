// What the plugin asks of OpenCode. No question throws or waits long; the answer is then undefined.

/** @import { PluginInput } from "@opencode-ai/plugin" */
/** @import { UserMessage } from "@opencode-ai/sdk" */
/** @import { Injection } from "../../../js/protocol.js" */
/** @typedef {{permission: string, pattern: string, action: string}} Rule */

const PATIENCE_MS = 2000;

export class Host {
  #client;
  /** @type {Map<string, number> | undefined} */
  #windows;
  /** @type {Map<string, Rule[]> | undefined} */
  #rules;
  /** @type {string[] | undefined} */
  #skills;

  /** @param {PluginInput} input */
  constructor({ client, directory }) {
    this.#client = client;
    this.directory = directory;
  }

  /** @param {string} id */
  session(id) {
    return this.#ask(() => this.#client.session.get({ path: { id } }));
  }

  /**
   * Every message, oldest first, from before any compaction too.
   * @param {string} id
   */
  history(id) {
    return this.#ask(() => this.#client.session.messages({ path: { id } }));
  }

  /**
   * 0 if OpenCode does not know it.
   * @param {UserMessage["model"]} model
   */
  async contextWindow({ providerID, modelID }) {
    if (!this.#windows) {
      const providers = (await this.#ask(() => this.#client.config.providers()))?.providers;
      if (!providers) return undefined;
      this.#windows = new Map(
        providers.flatMap(({ id, models }) =>
          Object.entries(models).map(([name, model]) => [`${id}/${name}`, model.limit.context]),
        ),
      );
    }
    return Math.floor(this.#windows.get(`${providerID}/${modelID}`) || 0);
  }

  /**
   * The agent's `skill` permissions, as the contract's `denied_skills`.
   * @param {string} agent
   */
  async deniedSkills(agent) {
    if (!this.#rules) {
      const agents = await this.#ask(() => this.#client.app.agents());
      if (!agents) return undefined;
      this.#rules = new Map(
        agents.map(({ name, permission }) => [name, Array.isArray(permission) ? permission : []]),
      );
    }
    const rules = (this.#rules.get(agent) ?? [])
      .filter(({ permission }) => permission === "skill" || permission === "*")
      .map(({ pattern, action }) => (action === "deny" ? pattern : `!${pattern}`));
    return rules.every((rule) => rule.startsWith("!")) ? [] : rules;
  }

  /** The skills that OpenCode found when it started. It makes a command of each. */
  async listedSkills() {
    this.#skills ??= (await this.#ask(() => this.#client.command.list()))
      ?.filter((command) => "source" in command && command.source === "skill")
      .map(({ name }) => name);
    return this.#skills;
  }

  /**
   * Stores injections as a message that asks for no reply. Without the agent, the model and its
   * variant, OpenCode would reset them.
   * @param {UserMessage} turn
   * @param {Injection[]} injections
   */
  async store({ sessionID, agent, model }, injections) {
    const body = {
      noReply: true,
      agent,
      model,
      variant: "variant" in model ? model.variant : undefined,
      parts: injections.map(
        ({ text }) => /** @type {const} */ ({ type: "text", text, synthetic: true }),
      ),
    };
    await this.#ask(() => this.#client.session.prompt({ path: { id: sessionID }, body }));
  }

  /**
   * Writes to OpenCode's log. Anything on the console would land in the middle of its screen.
   * @param {unknown} trouble
   */
  warn(trouble) {
    const body = /** @type {const} */ ({
      service: "reprise",
      level: "warn",
      message: `reprise: ${trouble}`,
    });
    void this.#ask(() => this.#client.app.log({ body }));
  }

  /**
   * @template T
   * @param {() => Promise<{data?: T}>} request
   * @returns {Promise<T | undefined>}
   */
  async #ask(request) {
    /** @type {NodeJS.Timeout | undefined} */
    let timer;
    /** @type {Promise<undefined>} */
    const late = new Promise((resolve) => (timer = setTimeout(resolve, PATIENCE_MS, undefined)));
    try {
      return (await Promise.race([request(), late]))?.data;
    } catch {
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }
}
