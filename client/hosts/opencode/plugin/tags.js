// What the plugin notes on a part of a prompt. OpenCode stores it, and a fork copies it.

/** @import { Part } from "@opencode-ai/sdk" */
/**
 * @typedef {object} Tag
 * @property {string} [session] The one that it was sent in.
 * @property {string} [command] It is the slash command of this name, filled in.
 * @property {string} [typed] The command's arguments.
 */

/**
 * @param {Part} part
 * @returns {Tag}
 */
export function tagOf(part) {
  return (part.type === "text" && part.metadata?.reprise) || {};
}

/**
 * @param {Part[]} parts The first text among them gets the tag.
 * @param {Tag} tag
 */
export function addTag(parts, tag) {
  const part = parts.find((each) => each.type === "text");
  if (part) part.metadata = { ...part.metadata, reprise: { ...tagOf(part), ...tag } };
}
