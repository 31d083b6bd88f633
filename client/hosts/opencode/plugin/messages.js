// Reads and extends OpenCode's list of messages. No I/O.
import { placesOf } from "../../../plugin/places.js";

/** @import { Message, Part, UserMessage } from "@opencode-ai/sdk" */
/** @import { Injection } from "../../../js/protocol.js" */
/** @typedef {{info: Message, parts: Part[]}} Entry */

export const OWN_ID = "msg_reprise_";

/**
 * Not simply the last: a kept tail comes after its summary but is older, and may hold a summary too.
 * @param {Entry[]} messages
 * @returns {Entry | undefined}
 */
function newest(messages) {
  return [...messages].sort((a, b) => a.info.time.created - b.info.time.created).at(-1);
}

/** @param {Entry} message */
export const isSummary = ({ info }) => info.role === "assistant" && info.summary === true;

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

  const keys = result.map(({ info }) => info.id);
  for (const [place, group] of placesOf(injections, keys, start)) {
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
