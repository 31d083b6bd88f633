// Gives pi's model the tools for skills, pins and recall.
import { sessionTools, skillTool } from "../../../plugin/tools.js";

/** @import { ExtensionAPI } from "@earendil-works/pi-coding-agent" */
/** @import { Client } from "../../../js/client.js" */
/** @import { Link } from "../../../plugin/link.js" */
/** @import { Arguments, Tool } from "../../../plugin/tools.js" */
/** @typedef {{text: string, details?: object}} Answer */

/** pi does not start if two extensions have a tool of one name, and others have a `recall`. */
export const TOOL_PREFIX = "reprise_";

/**
 * @param {ExtensionAPI} pi
 * @param {Client} daemon
 * @param {Link} link
 */
export function registerTools(pi, daemon, link) {
  /** @type {Record<string, Tool<undefined, string | Answer>>} */
  const tools = {
    use_skill: skillTool(daemon, () => link),
    ...sessionTools(daemon, () => link),
  };

  for (const [name, { description, args, required, execute }] of Object.entries(tools)) {
    pi.registerTool({
      name: TOOL_PREFIX + name,
      label: `Reprise: ${name}`,
      description,
      parameters: { type: "object", properties: args, required },
      annotations: { readOnlyHint: name === "recall" || name === "use_skill" },
      async execute(_id, given) {
        const answer = await execute(/** @type {Arguments} */ (given), undefined);
        const { text, details = {} } = typeof answer === "string" ? { text: answer } : answer;
        return { content: [{ type: "text", text }], details };
      },
    });
  }
}
