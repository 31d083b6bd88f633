// Reads and extends OpenCode's list of messages. No I/O.
import { basename, isAbsolute } from "node:path";

/** @import { Message, Part, UserMessage } from "@opencode-ai/sdk" */
/** @import { Injection } from "../protocol.js" */
/** @typedef {{info: Message, parts: Part[]}} Entry */
/** @typedef {{name: string, path: string}} SkillRef */

const OWN_ID = "msg_reprise_";

/** What OpenCode appends to a skill that is invoked as a slash command. */
const SLASH_SKILL = /\nBase directory for this skill: (.+)\nRelative paths in this skill /g;

/**
 * The summary that the context starts from. One that failed or is unfinished does not count.
 * @param {Entry[]} messages
 */
export function lastSummary(messages) {
  return messages.findLast(
    ({ info }) => info.role === "assistant" && info.summary === true && info.finish && !info.error,
  );
}

/**
 * The newest user message that passes `test`. A kept tail comes after its summary but is older.
 * @param {Entry[]} messages
 * @param {(parts: Part[]) => boolean} test
 */
function newestUserMessage(messages, test) {
  /** @type {UserMessage | undefined} */
  let newest;
  for (const { info, parts } of messages) {
    if (info.role !== "user" || info.id.startsWith(OWN_ID) || !test(parts)) continue;
    if (!newest || info.time.created >= newest.time.created) newest = info;
  }
  return newest;
}

/** @param {Part[]} parts */
export function isPrompt(parts) {
  return parts.some(
    (part) => part.type !== "compaction" && !("synthetic" in part && part.synthetic),
  );
}

/**
 * The last thing that a person sent.
 * @param {Entry[]} messages
 */
export function lastPrompt(messages) {
  return newestUserMessage(messages, isPrompt);
}

/**
 * The message that has the session's model and agent. A compaction may use others.
 * @param {Entry[]} messages
 */
export function lastTurn(messages) {
  return newestUserMessage(messages, (parts) => parts.every((part) => part.type !== "compaction"));
}

/**
 * The part of a whole history that a model sees after `summary`: the kept tail and what follows.
 * @param {Entry[]} history
 * @param {Entry} summary
 */
export function contextAfter(history, summary) {
  const requestId = summary.info.role === "assistant" ? summary.info.parentID : undefined;
  const request = history.find(({ info }) => info.id === requestId);
  /** @type {{type: string, tail_start_id?: string} | undefined} */
  const marker = request?.parts.find((part) => part.type === "compaction");
  const tail = history.findIndex(({ info }) => info.id === marker?.tail_start_id);
  return history.slice(tail >= 0 ? tail : history.indexOf(summary));
}

/**
 * The skill that a call of the native `skill` tool or of `use_skill` loaded.
 * @param {string} tool
 * @param {Record<string, unknown> | undefined} metadata
 * @returns {SkillRef | undefined}
 */
export function skillOfTool(tool, metadata) {
  const { name, dir } = metadata ?? {};
  if (tool !== "skill" && tool !== "use_skill") return undefined;
  // OpenCode's built-in skills have no folder.
  if (typeof name !== "string" || typeof dir !== "string" || !isAbsolute(dir)) return undefined;
  return { name, path: dir };
}

/**
 * The skill that a part of a user's message holds because of a slash command.
 * @param {Part} part
 * @returns {SkillRef | undefined}
 */
export function skillOfCommand(part) {
  if (part.type !== "text" || part.synthetic) return undefined;
  const path = [...part.text.matchAll(SLASH_SKILL)].at(-1)?.[1];
  return path && isAbsolute(path) ? { name: basename(path), path } : undefined;
}

/**
 * The skills that `messages` loaded, oldest first, and those whose text is still among them.
 * @param {Entry[]} messages
 */
export function skillsIn(messages) {
  const compacted = lastSummary(messages)?.info.time.created ?? 0;
  /** @type {{loaded: SkillRef[], present: SkillRef[]}} */
  const skills = { loaded: [], present: [] };
  for (const { info, parts } of messages) {
    for (const part of parts) {
      const done =
        part.type === "tool" && part.state.status === "completed" ? part.state : undefined;
      const skill =
        part.type === "tool"
          ? skillOfTool(part.tool, done?.metadata)
          : info.role === "user" && skillOfCommand(part);
      if (!skill) continue;
      skills.loaded.push(skill);
      // OpenCode cuts a tool's output at 50 KB. A compaction is the chance to give all of it.
      const cut = done?.metadata.truncated === true && info.time.created < compacted;
      if (!done?.time.compacted && !cut) skills.present.push(skill);
    }
  }
  return skills;
}

/**
 * Puts each injection before the prompt that it is anchored to, or else at the start of the epoch.
 * The same input gives the same request, and a plugin that is loaded twice adds nothing twice.
 * @param {Entry[]} messages Changed in place.
 * @param {Injection[]} injections
 */
export function splice(messages, injections) {
  const result = messages.filter(({ info }) => !info.id.startsWith(OWN_ID));
  const turn = newestUserMessage(result, () => true);
  if (!turn || injections.length === 0) return;
  const summary = lastSummary(result);
  const start = summary ? result.indexOf(summary) + 1 : 0;

  /** @type {Map<number, Injection[]>} */
  const places = new Map();
  for (const injection of injections) {
    const anchor = result.findIndex(({ info }) => info.id === injection.anchor);
    const place = Math.max(anchor, start);
    places.set(place, [...(places.get(place) ?? []), injection]);
  }
  for (const [place, group] of [...places].sort(([a], [b]) => b - a)) {
    const id = OWN_ID + group[0].id;
    const { sessionID, agent, model, time } = turn;
    result.splice(place, 0, {
      info: { id, role: "user", sessionID, agent, model, time },
      parts: group.map((injection) => syntheticPart(injection, sessionID, id)),
    });
  }
  messages.splice(0, messages.length, ...result);
}

/**
 * @param {Injection} injection
 * @param {string} sessionID
 * @param {string} messageID
 * @returns {Part}
 */
export function syntheticPart({ id, text }, sessionID, messageID) {
  const partId = `prt_reprise_${String(id).padStart(12, "0")}_${messageID}`;
  return { id: partId, sessionID, messageID, type: "text", text, synthetic: true };
}
