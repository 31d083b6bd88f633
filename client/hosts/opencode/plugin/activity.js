// What a finished tool call says of the task. No I/O.
import { resolve } from "node:path";

/** @import { Part } from "@opencode-ai/sdk" */
/** @import { Activity, Subagent } from "../../../js/protocol.js" */

const TASK =
  /^<task id="([^"]+)" state="(\w+)">(?:[^]*?<task_(?:result|error)>\n([^]*)\n<\/task_\w+>)?/;

/**
 * The todos or the files that a call has changed.
 * @param {string} tool
 * @param {Record<string, any>} args
 * @param {string} directory
 * @returns {Activity | undefined}
 */
export function changesBy(tool, args, directory) {
  switch (tool) {
    case "todowrite":
      return { todos: args.todos };
    case "edit":
    case "write":
      return { files: [resolve(directory, args.filePath)] };
    case "apply_patch": {
      const named = String(args.patchText).matchAll(/^\*\*\* (?:\w+ File|Move to): (.+)/gm);
      return { files: [...named].map(([, file]) => resolve(directory, file)) };
    }
    default:
      return undefined;
  }
}

/**
 * @param {string} text A result of the tool `task`, or the news that one in the background has ended.
 * @param {string} [title]
 * @returns {Activity | undefined}
 */
function subagentIn(text, title) {
  const [, id, status, result] = TASK.exec(text) ?? [];
  if (!id) return undefined;
  /** @type {Subagent} */
  const subagent = { id, title, state: "running" };
  if (status !== "running") {
    subagent.state = status === "completed" ? "ended" : "stopped";
    subagent.conclusion = result;
  }
  return { subagents: [subagent] };
}

/**
 * How a command or a subagent has fared. A part has that as the user's other plugins have left it.
 * @param {Part} part
 * @returns {Activity | undefined}
 */
export function outcomeIn(part) {
  if (part.type === "text" && part.synthetic) return subagentIn(part.text);
  if (part.type !== "tool" || part.state.status !== "completed") return undefined;
  const { input, output, metadata, time } = part.state;
  if (time.compacted) return undefined;
  if (part.tool === "task") return subagentIn(output, String(input.description ?? "subagent"));
  // A command that the user ran by hand has no status.
  if (part.tool !== "bash" || metadata?.exit === undefined) return undefined;
  const failed = metadata.exit !== 0;
  const exit = typeof metadata.exit === "number" && metadata.exit > 0 ? metadata.exit : undefined;
  const error = failed && output !== "(no output)" ? output : undefined;
  return { commands: [{ command: String(input.command), id: part.id, failed, exit, error }] };
}
