// Tells which of a tool's outputs may show a skill. No I/O.
import { resolve } from "node:path";

/** @import { ContextItem } from "../js/protocol.js" */
/** @typedef {Exclude<ContextItem, string>} Item */

/** The body in the daemon's answer to `skills.load`. */
export const LOADED_BODY = /^<skill .*\n(?:.+\n)*\n([^]*)\n<\/skill>$/;

/**
 * The daemon decides by its text whether an output shows a skill. This spares it those that have
 * nothing to do with any, and a diff, whose unchanged lines would pass for a part of the file.
 * @param {string} text
 * @param {string[]} origin What the call or the prompt says.
 * @param {string} directory
 * @returns {Item[]}
 */
export function asOutput(text, origin, directory) {
  const isNamed = [directory, ...origin].some((it) => /skill|\/tool-output/i.test(it));
  const hasFrontMatter = text.includes("description:") && text.includes("---");
  if (!(isNamed || hasFrontMatter) || /\n\+\+\+ .*\n@@ -/.test(text)) return [];
  const words = origin.flatMap((it) => [it, ...it.split(/[\s"'`;|&()]+/)]);
  const files = words.filter((it) => it.length < 300 && /(\.md}?|\.txt|\*)$/i.test(it));
  return [{ text, files: files.map((it) => resolve(directory, it)), seen_as: "output" }];
}
