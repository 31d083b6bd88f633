// What the plugin asks of OpenCode. No question throws or waits long; the answer is then undefined.
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { folderVariables } from "../../../plugin/environment.js";
import { APOLOGY } from "../../../plugin/link.js";

/** @import { PluginInput } from "@opencode-ai/plugin" */
/** @import { UserMessage } from "@opencode-ai/sdk" */
/** @import { HostSetup, Injection } from "../../../js/protocol.js" */
/** @import { Variant } from "./variant.js" */
/** @typedef {{permission: string, pattern: string, action: string}} Rule */
/** @typedef {{name: string, location: string, content: string}} OwnSkill */
/** @typedef {{context_window: number, compacts_at: number}} Sizes Each is 0 if it is not known. */

const PATIENCE_MS = 2000;

const CLAUDE_SOURCES = ["claude-project", "claude-user", "claude-plugins"];

/** The sources of skills that each of OpenCode's switches turns off, without their prefix. */
const SWITCHES = {
  DISABLE_CLAUDE_CODE: CLAUDE_SOURCES,
  DISABLE_CLAUDE_CODE_SKILLS: CLAUDE_SOURCES,
  DISABLE_EXTERNAL_SKILLS: [...CLAUDE_SOURCES, "agents-project", "agents-user"],
};

/**
 * OpenCode keeps room for an answer, and compacts when the rest is full.
 * @param {{context: number, output: number, input?: number}} limit A model's.
 * @param {{auto?: boolean, reserved?: number, threshold_percent?: number}} [compaction] Its
 *   settings. Only Kilo has the threshold.
 * @returns {Sizes}
 */
function sizesOf({ context, output, input }, { auto = true, reserved, threshold_percent } = {}) {
  const answer = Math.min(output || Infinity, 32_000);
  const usable = input ? input - (reserved ?? Math.min(answer, 20_000)) : context - answer;
  const threshold = threshold_percent ? (context * threshold_percent) / 100 : Infinity;
  return {
    context_window: Math.floor(context || 0),
    compacts_at: auto && context ? Math.max(0, Math.floor(Math.min(usable, threshold))) : 0,
  };
}

export class Host {
  startedAt = Date.now();
  /** @type {boolean | undefined} Whether it has the hook that transforms a request, once known. */
  showsRequests;

  #client;
  #announces;
  /** @type {Map<string, Sizes> | undefined} */
  #sizes;
  /** @type {Map<string, Rule[]> | undefined} */
  #rules;
  /** @type {OwnSkill[] | undefined} */
  #skills;

  /**
   * @param {PluginInput} input
   * @param {boolean} announces Whether the user wants to be told of a replay that failed.
   * @param {Variant} variant
   */
  constructor({ client, directory }, announces, variant) {
    this.variant = variant;
    this.#announces = announces;
    this.#client = client;
    this.directory = directory;
  }

  /** @param {string} id */
  session(id) {
    return this.#ask(() => this.#client.session.get({ path: { id } }));
  }

  /**
   * The messages, oldest first, from before any compaction too.
   * @param {string} id
   * @param {number} [limit] Only so many of the latest.
   */
  history(id, limit) {
    return this.#ask(() => this.#client.session.messages({ path: { id }, query: { limit } }));
  }

  /** The database that recall reads, or the folder that has it. */
  get database() {
    const data = process.env.XDG_DATA_HOME || join(homedir(), ".local/share");
    return resolve(data, this.variant.name, this.#variable("DB"));
  }

  /** @param {UserMessage["model"]} model */
  async sizes({ providerID, modelID }) {
    if (!this.#sizes) {
      const [known, settings] = await Promise.all([
        this.#ask(() => this.#client.config.providers()),
        this.#ask(() => this.#client.config.get()),
      ]);
      if (!known?.providers) return undefined;
      const { compaction } = Object(settings);
      this.#sizes = new Map(
        known.providers.flatMap(({ id, models }) =>
          Object.entries(models).map(([name, { limit }]) => [
            `${id}/${name}`,
            sizesOf(limit, compaction),
          ]),
        ),
      );
    }
    return this.#sizes.get(`${providerID}/${modelID}`) ?? { context_window: 0, compacts_at: 0 };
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

  /** The skills that OpenCode found when it started. The SDK has no method for this route. */
  async ownSkills() {
    /** @type {{get: (request: {url: string}) => Promise<{data?: OwnSkill[]}>}} */
    const routes = Reflect.get(this.#client, "_client");
    this.#skills ??= await this.#ask(() => routes.get({ url: "/skill" }));
    return Array.isArray(this.#skills) ? this.#skills : undefined;
  }

  async listedSkills() {
    return (await this.ownSkills())?.map(({ name }) => name);
  }

  /** @returns {Promise<HostSetup>} */
  async setup() {
    const files = ((await this.ownSkills()) ?? []).map(({ location }) => location);
    // The daemon does not look in `~/.opencode`.
    const isUnusual = (/** @type {string} */ file) =>
      !this.variant.usualPlace.test(file) || file.startsWith(join(homedir(), ".opencode/"));
    const isOn = (/** @type {string} */ name) => /^(1|true)$/i.test(this.#variable(name));
    return {
      variables: folderVariables(),
      folders: files.filter((file) => isAbsolute(file) && isUnusual(file)).map(dirname),
      without_sources: Object.entries(SWITCHES).flatMap(([name, off]) => (isOn(name) ? off : [])),
    };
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
   * @param {string} message
   * @param {"info" | "warning"} [variant]
   */
  announce(message, variant = "info") {
    void this.#ask(() =>
      this.#client.tui.showToast({ body: { message, variant, duration: 8000 } }),
    );
  }

  apologize() {
    if (this.#announces) this.announce(APOLOGY, "warning");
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

  /** @param {string} name Without the prefix. */
  #variable(name) {
    return process.env[`${this.variant.prefix}_${name}`] ?? "";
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
