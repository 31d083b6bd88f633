// Reads and extends OpenCode's list of messages. No I/O.
import { basename, isAbsolute } from "node:path";

/** @import { Message, Part, UserMessage } from "@opencode-ai/sdk" */
/** @import { Injection } from "../../../js/protocol.js" */
/** @typedef {{info: Message, parts: Part[]}} Entry */
/** @typedef {{name: string, path?: string, text?: string}} SkillRef */

const OWN_ID = "msg_reprise_";

const BODY_IN_OUTPUT = {
  skill: /^<skill_content .*\n# Skill: .*\n\n([^]*)\n\nBase directory for this skill: /,
  use_skill: /^<skill .*\n(?:.+\n)*\n([^]*)\n<\/skill>$/,
};

/** What OpenCode appends to a skill that is invoked as a slash command. */
const SLASH_SKILL = /\nBase directory for this skill: (.+)\nRelative paths in this skill /g;

/**
 * Not simply the last: a kept tail comes after its summary but is older, and may hold a summary too.
 * @param {Entry[]} messages
 * @returns {Entry | undefined}
 */
function newest(messages) {
  return [...messages].sort((a, b) => a.info.time.created - b.info.time.created).at(-1);
}

/**
 * The summary that the context starts from. One that failed or is unfinished does not count.
 * @param {Entry[]} messages
 */
export function lastSummary(messages) {
  return newest(
    messages.filter(
      ({ info }) =>
        info.role === "assistant" && info.summary === true && info.finish && !info.error,
    ),
  );
}

/**
 * @param {Entry[]} messages
 * @param {(parts: Part[]) => boolean} test
 */
function newestUserMessage(messages, test) {
  const chosen = newest(
    messages.filter(
      ({ info, parts }) => info.role === "user" && !info.id.startsWith(OWN_ID) && test(parts),
    ),
  );
  return /** @type {UserMessage | undefined} */ (chosen?.info);
}

/** @param {Part[]} parts */
export function isPrompt(parts) {
  return parts.some(
    (part) => part.type !== "compaction" && !("synthetic" in part && part.synthetic),
  );
}

/**
 * The start of what a person typed, which is enough to suggest skills by.
 * @param {Part[]} parts
 */
export function promptText(parts) {
  const typed = parts.map((part) =>
    part.type === "text" && !part.synthetic && !skillOfCommand(part) ? part.text : "",
  );
  return typed.join("\n").slice(0, 20_000);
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
 * @param {{output: string, metadata?: Record<string, unknown>} | undefined} result
 * @returns {SkillRef | undefined}
 */
export function skillOfTool(tool, result) {
  if (!result || (tool !== "skill" && tool !== "use_skill")) return undefined;
  const byOldPlugin = /^Skill "(.+)" loaded\./.exec(result.output);
  if (byOldPlugin) return { name: byOldPlugin[1] };
  const { name, dir, truncated } = result.metadata ?? {};
  // OpenCode's built-in skills have no folder.
  if (typeof name !== "string" || typeof dir !== "string" || !isAbsolute(dir)) return undefined;
  // The file may have changed since, or before: OpenCode reads it only when it starts.
  const text = truncated ? undefined : BODY_IN_OUTPUT[tool].exec(result.output)?.[1];
  return { name, path: dir, text };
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
          ? skillOfTool(part.tool, done)
          : info.role === "user" && skillOfCommand(part);
      if (!skill) continue;
      skills.loaded.push(skill);
      // OpenCode cuts a tool's output at 50 KB. A compaction is the chance to give all of it.
      const cut = done?.metadata.truncated === true && info.time.created < compacted;
      if (!done?.time.compacted && !cut) skills.present.push({ ...skill, text: undefined });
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
  const restored = new Set(injections.map(({ name }) => name));
  const result = messages
    .filter(({ info }) => !info.id.startsWith(OWN_ID))
    .map((entry) => ({
      ...entry,
      parts: entry.parts.map((part) => withoutCutCopy(part, restored)),
    }));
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
 * A skill that OpenCode cut short is restored whole, which would double its start.
 * @param {Part} part
 * @param {Set<string | undefined>} restored
 * @returns {Part}
 */
function withoutCutCopy(part, restored) {
  if (part.type !== "tool" || part.state.status !== "completed") return part;
  const skill = part.state.metadata?.truncated === true && skillOfTool(part.tool, part.state);
  if (!skill || !restored.has(skill.name)) return part;
  return {
    ...part,
    state: { ...part.state, output: `The skill ${skill.name} is above, in full.` },
  };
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
