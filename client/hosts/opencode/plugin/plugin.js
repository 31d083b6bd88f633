// Reprise's adapter for OpenCode: each hook and event goes to its session's Follower.
// OpenCode calls every export as a plugin, so there is only one.
import { Client } from "../../../js/client.js";
import { clientSettings, daemonProgram, isTurnedOff } from "../../../plugin/environment.js";
import { changesBy, outcomeIn } from "./activity.js";
import { Follower } from "./follower.js";
import { Host } from "./host.js";
import { isPrompt } from "./messages.js";
import { addTag } from "./sightings.js";
import { makeTools, restoreWholeSkill } from "./tools.js";

/** @import { Hooks, Plugin } from "@opencode-ai/plugin" */
/** @import { Event, Message, Part } from "@opencode-ai/sdk" */

/** A session that is dropped for this is synced again when it is next used. */
const MOST_FOLLOWED = 256;

/** @type {Plugin} */
export const ReprisePlugin = async (input) => {
  if (isTurnedOff()) return {};
  const daemon = new Client({ daemon: daemonProgram() });
  const { off, announce } = await clientSettings(daemon, "opencode", input.directory);
  if (off) return {};
  const host = new Host(input, announce);
  /** @type {Map<string, Follower>} Least recently used first. */
  const followers = new Map();
  const tools = makeTools(daemon, host, ({ sessionID }) => followerOf(sessionID).link);
  let transformSeen = false;
  let transformMissing = false;

  /** @param {string} id */
  function followerOf(id) {
    const follower = followers.get(id) ?? new Follower(id, daemon, host);
    followers.delete(id);
    followers.set(id, follower);
    const [oldest] = followers.keys();
    if (followers.size > MOST_FOLLOWED) followers.delete(oldest);
    return follower;
  }

  /** @param {Message} message */
  function onMessageUpdated(message) {
    if (message.role !== "assistant" || !message.summary) return;
    const follower = followerOf(message.sessionID);
    follower.summarizerMessage = message.id;
    if (!message.error || !follower.isLive) return;
    const reason = String(message.error.data?.message ?? message.error.name);
    void follower.link.tell("session.compaction_failed", { key: message.id, reason });
  }

  /** @param {Part} part */
  function onPartUpdated(part) {
    if (part.type === "step-finish") followerOf(part.sessionID).stepFinished(part);
    const outcome = outcomeIn(part);
    if (outcome && followerOf(part.sessionID).isLive)
      void followerOf(part.sessionID).link.tellActivity(outcome);
    if (part.type !== "tool" || part.state.status !== "completed") return;
    if (part.state.time.compacted) followerOf(part.sessionID).historyChanged("pruned");
  }

  /** @param {Event} event */
  async function onEvent(event) {
    switch (event.type) {
      case "session.created":
        followerOf(event.properties.info.id).isNew = true;
        return;
      case "session.compacted":
        return followerOf(event.properties.sessionID).compacted(transformMissing);
      case "session.idle":
        return followers.get(event.properties.sessionID)?.turnEnded();
      case "session.deleted":
        await followerOf(event.properties.info.id).link.tell("session.delete", {});
        followers.delete(event.properties.info.id);
        return;
      case "message.updated":
        return onMessageUpdated(event.properties.info);
      case "message.part.updated":
        return onPartUpdated(event.properties.part);
      case "message.removed":
      case "message.part.removed":
        return followerOf(event.properties.sessionID).historyChanged("removed");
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
      if (transformMissing && isPrompt(parts)) await followerOf(sessionID).addOwed(message, parts);
    },

    async "experimental.chat.messages.transform"(_, { messages }) {
      transformSeen = true;
      if (messages.length === 0) return;
      const follower = followerOf(messages[0].info.sessionID);
      await (follower.summarizing ? follower.summarize(messages) : follower.inject(messages));
      follower.summarizing = false;
    },

    async "chat.params"({ sessionID, agent }) {
      if (agent === "title") return;
      const follower = followerOf(sessionID);
      follower.isLive = true;
      follower.summarizing = false;
      transformMissing = !transformSeen;
      void follower.requestSent();
    },

    async "experimental.session.compacting"({ sessionID }, { context }) {
      const follower = followerOf(sessionID);
      follower.summarizing = true;
      void follower.link.tell("session.compacting", {});
      const guidance = await follower.guidance();
      if (guidance) context.push(guidance);
    },

    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID;
    },

    async "tool.definition"({ toolID }, definition) {
      if (!Object.hasOwn(tools, toolID)) return;
      const { args, required } = tools[toolID];
      Object.assign(definition, { jsonSchema: { type: "object", properties: args, required } });
    },

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      const changes = changesBy(tool, args, host.directory);
      if (changes) void followerOf(sessionID).link.tell("session.activity", changes);
      if (tool === "use_skill") restoreWholeSkill(result);
    },

    async dispose() {
      await Promise.all([...followers.values()].map((follower) => follower.link.settled()));
    },
  };

  // Its types know only Zod arguments.
  const tool = /** @type {Hooks["tool"]} */ (/** @type {unknown} */ (tools));
  return { ...harmless(hooks, host), tool };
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
