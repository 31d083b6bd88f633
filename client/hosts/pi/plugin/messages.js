// Reads and extends pi's list of messages. No I/O.
import { placesOf } from "../../../plugin/places.js";

/** @import { ContextEvent } from "@earendil-works/pi-coding-agent" */
/** @import { Injection } from "../../../js/protocol.js" */
/** @typedef {ContextEvent["messages"][number]} Message */

export const OWN_TYPE = "reprise";

/** The last line of a failed command's output. */
export const EXIT_STATUS = /Command exited with code (\d+)$/;

/**
 * A message has no id, so it is known by its time. A fork and other extensions keep that.
 * @param {Message} message
 */
export function keyOf(message) {
  if (message.role === "user") return String(message.timestamp);
  return `${message.timestamp}:${message.role === "toolResult" ? message.toolCallId : message.role}`;
}

/** @param {Message} message */
export function textOf(message) {
  if (!("content" in message)) return "";
  if (typeof message.content === "string") return message.content;
  return message.content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
}

/** @param {Message} message */
const isOwn = (message) => message.role === "custom" && message.customType === OWN_TYPE;

/**
 * The request with the injections in it. An extension that is loaded twice adds nothing twice.
 * @param {Message[]} messages
 * @param {Injection[]} injections
 */
export function spliced(messages, injections) {
  const result = messages.filter((message) => !isOwn(message));
  const start = Math.max(
    result.findIndex(({ role }) => role === "compactionSummary") + 1,
    result.findIndex(({ role }) => role !== "system"),
  );
  for (const [place, group] of placesOf(injections, result.map(keyOf), start)) {
    result.splice(place, 0, {
      role: "custom",
      customType: OWN_TYPE,
      // One block, since some providers join several with nothing between them.
      content: group.map(({ text }) => text).join("\n\n"),
      display: false,
      timestamp: result[place]?.timestamp ?? 0,
    });
  }
  return result;
}
