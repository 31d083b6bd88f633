// Reprise's adapter for OpenCode: each hook and event goes to its Session.
// OpenCode calls every export as a plugin, so there is only one.
import { Client } from "../../../js/client.js";
import {
  clientSettings,
  daemonProgram,
  isSummarizer,
  noteOff,
} from "../../../plugin/environment.js";
import { reasonToHold } from "../../../plugin/guard.js";
import { Host } from "./host.js";
import { isPrompt } from "./messages.js";
import { Session } from "./session.js";
import { addTag } from "./tags.js";
import { makeTools, restoreWholeSkill } from "./tools.js";
import { OPENCODE } from "./variant.js";

/** @import { Hooks, PluginInput } from "@opencode-ai/plugin" */
/** @import { Event } from "@opencode-ai/sdk" */

/** A session that is dropped for this is taken up at its cursor when it is next used. */
const MOST_FOLLOWED = 256;

/**
 * @param {PluginInput} input
 * @param {unknown} [_options]
 * @returns {Promise<Hooks>}
 */
export const ReprisePlugin = async (input, _options, variant = OPENCODE) => {
  if (isSummarizer()) return {};
  const daemon = new Client({ daemon: daemonProgram() });
  const { off, announce } = await clientSettings(daemon, variant.name, input.directory);
  if (off)
    return { "chat.params": async ({ sessionID: id }) => noteOff({ host: variant.name, id }) };
  const host = new Host(input, announce, variant);
  /** @type {Map<string, Session>} Least recently used first. */
  const sessions = new Map();
  const tools = makeTools(daemon, host, ({ sessionID }) => sessionOf(sessionID).link);

  /** @param {string} id */
  function sessionOf(id) {
    const session = sessions.get(id) ?? new Session(id, daemon, host);
    sessions.delete(id);
    sessions.set(id, session);
    const [oldest] = sessions.keys();
    if (sessions.size > MOST_FOLLOWED) sessions.delete(oldest);
    return session;
  }

  /**
   * An event only lets the daemon know sooner what the next request would tell it.
   * @param {Event} event
   */
  async function onEvent(event) {
    switch (event.type) {
      case "session.compacted":
        return sessionOf(event.properties.sessionID).compacted();
      case "session.idle":
        return sessions.get(event.properties.sessionID)?.turnEnded();
      case "message.part.updated":
        return sessions.get(event.properties.part.sessionID)?.partUpdated(event.properties.part);
      case "session.deleted":
        await sessionOf(event.properties.info.id).delete();
        return sessions.delete(event.properties.info.id);
    }
  }

  /** @type {Hooks} */
  const hooks = {
    event: async ({ event }) => void (await onEvent(event)),

    async "command.execute.before"({ command, arguments: typed }, { parts }) {
      addTag(parts, { command, typed });
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      addTag(parts, { session: sessionID });
      if (host.showsRequests === false && isPrompt(parts))
        await sessionOf(sessionID).addOwed(message, parts);
    },

    async "experimental.chat.messages.transform"(_, { messages }) {
      host.showsRequests = true;
      if (messages.length > 0) await sessionOf(messages[0].info.sessionID).transform(messages);
    },

    async "chat.params"({ sessionID, agent }) {
      if (agent === "title") return;
      host.showsRequests ??= false;
      sessionOf(sessionID).requestSent(agent);
    },

    async "experimental.session.compacting"({ sessionID }, { context }) {
      const guidance = await sessionOf(sessionID).compacting();
      if (guidance) context.push(guidance);
    },

    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env[`${variant.prefix}_SESSION_ID`] = sessionID;
    },

    async "tool.definition"({ toolID }, definition) {
      if (!Object.hasOwn(tools, toolID)) return;
      const { args, required } = tools[toolID];
      Object.assign(definition, { jsonSchema: { type: "object", properties: args, required } });
    },

    async "tool.execute.after"({ tool }, result) {
      if (tool === "use_skill") restoreWholeSkill(result);
    },

    async dispose() {
      await Promise.all([...sessions.values()].map(({ link }) => link.settled()));
    },
  };

  // Its types know only Zod arguments.
  const tool = /** @type {Hooks["tool"]} */ (/** @type {unknown} */ (tools));
  return {
    ...harmless(hooks, host),
    tool,
    // Only a throw holds a call.
    async "tool.execute.before"({ tool: name, sessionID }, { args }) {
      const reason = await reasonToHold(sessionOf(sessionID).link, name, args);
      if (reason) throw new Error(reason);
    },
  };
};

/**
 * A hook that throws would kill the user's turn, so a failure is only logged.
 * @param {Hooks} hooks
 * @param {Host} host
 * @returns {Hooks}
 */
function harmless(hooks, host) {
  const guarded = Object.entries(hooks).map(([name, hook]) => [
    name,
    (/** @type {unknown[]} */ ...args) =>
      hook(...args).catch((/** @type {unknown} */ error) => host.warn(error)),
  ]);
  return Object.fromEntries(guarded);
}
