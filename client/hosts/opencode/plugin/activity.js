// What a finished tool call says of the task.
import { resolve } from "node:path";

/** @import { Facts } from "../../../js/protocol.js" */

/**
 * @param {string} tool
 * @param {Record<string, any>} args
 * @param {Record<string, unknown> | undefined} metadata
 * @param {string} directory
 * @returns {Omit<Facts["session.activity"]["params"], "session"> | undefined}
 */
export function activityOf(tool, args, metadata, directory) {
  switch (tool) {
    case "bash":
      return { commands: [{ command: args.command, failed: metadata?.exit !== 0 }] };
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
