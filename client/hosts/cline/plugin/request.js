// Adds to a request on its way out. No I/O.
import { placesOf } from "../../../plugin/places.js";

/** @import { AgentMessage, AgentMessagePart } from "@cline/shared" */
/** @import { Injection } from "../../../js/protocol.js" */

/**
 * Cline cuts the middle out of each text of a result at 8,000 characters, so a skill goes as several.
 * @param {AgentMessagePart} part
 * @returns {AgentMessagePart}
 */
function withWholeSkill(part) {
  if (part.type !== "tool-result" || !["skills", "reprise_use_skill"].includes(part.toolName))
    return part;
  if (typeof part.output !== "string" || part.output.length <= 8000) return part;
  const texts = part.output.match(/[^]{1,7900}(?:$|\n)|[^]{1,7900}/g) ?? [];
  return { ...part, output: texts.map((text) => ({ type: "text", text })) };
}

/**
 * @param {readonly AgentMessage[]} messages
 * @param {Injection[]} injections
 */
export function spliced(messages, injections) {
  const result = messages.map((it) => ({ ...it, content: it.content.map(withWholeSkill) }));
  const start = result[0]?.metadata?.kind === "compaction_summary" ? 1 : 0;
  for (const [place, group] of placesOf(
    injections,
    result.map(({ id }) => id),
    start,
  )) {
    const text = group.map((it) => it.text).join("\n\n");
    const id = `reprise_${group[0].id}`;
    result.splice(place, 0, { id, role: "user", content: [{ type: "text", text }], createdAt: 0 });
  }
  return result;
}
