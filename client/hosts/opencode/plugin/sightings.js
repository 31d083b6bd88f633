// Finds in OpenCode's messages the texts that are, or may show, a skill. No I/O.
import { basename, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { asOutput, LOADED_BODY } from "../../../plugin/outputs.js";

/** @import { Part, ToolStateCompleted } from "@opencode-ai/sdk" */
/** @import { Item } from "../../../plugin/outputs.js" */
/** @import { Entry } from "./messages.js" */
/** @typedef {{session?: string, command?: string, typed?: string}} Tag */

const BODY_IN_OUTPUT = {
  skill: /^<skill_content .*\n# Skill: .*\n\n([^]*)\n\nBase directory for this skill: /,
  use_skill: LOADED_BODY,
};

/** What OpenCode appends to a skill that is invoked as a slash command, before the arguments. */
const SLASH_SKILL = /\n+Base directory for this skill: (.+)\nRelative paths in this skill .*/;

/** A subfolder's instructions, as the tool `read` appends them. */
const INSTRUCTIONS =
  /^Instructions from: (\/.+)\n([^]*?)(?=\n+Instructions from: \/|\n<\/system-reminder>)/gm;

const EDITORS = ["edit", "write", "apply_patch"];

/**
 * What the plugin has noted on a part of a prompt. OpenCode stores it, and a fork copies it.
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

/**
 * The skill or custom command that a part of a prompt has the text of.
 * @param {Part} part
 * @returns {Item | undefined}
 */
export function commandIn(part) {
  if (part.type !== "text" || part.synthetic) return undefined;
  const name = tagOf(part).command;
  const path = SLASH_SKILL.exec(part.text)?.[1];
  const text = part.text.replace(SLASH_SKILL, "");
  if (path && isAbsolute(path))
    return { name: name ?? basename(path), path, text, seen_as: "skill" };
  return name ? { name, text, seen_as: "command" } : undefined;
}

/**
 * @param {string} tool
 * @param {ToolStateCompleted} result
 * @param {string} directory
 * @returns {Item[]}
 */
function inResult(tool, { input, output, metadata }, directory) {
  if (EDITORS.includes(tool)) return [];
  const { name, dir, truncated } = metadata ?? {};
  const path = typeof dir === "string" && isAbsolute(dir) ? dir : undefined;
  if ((tool === "skill" || tool === "use_skill") && typeof name === "string") {
    const text = truncated ? undefined : BODY_IN_OUTPUT[tool].exec(output)?.[1];
    // OpenCode's built-in skills have no folder.
    if (text) return [{ name, path, text, seen_as: path ? "skill" : "command" }];
    return asOutput(output, path ? [join(path, "SKILL.md")] : [], directory);
  }
  const origin = [tool, ...Object.values(input).filter((it) => typeof it === "string")];
  if (path && typeof input.filename === "string") origin.push(join(path, input.filename));
  const start = typeof input.workdir === "string" ? resolve(directory, input.workdir) : directory;
  /** @type {Item[]} */
  const added = [...(tool === "read" ? output.matchAll(INSTRUCTIONS) : [])].map(
    ([, path, text]) => ({ path, text, seen_as: "instructions" }),
  );
  return [...asOutput(output, origin, start), ...added];
}

/**
 * The sightings in `messages`, oldest first. Each has the id of its `part`, and `isPruned` if the
 * model is no longer sent its text.
 * @param {Entry[]} messages
 * @param {string} directory
 */
export function sightingsIn(messages, directory) {
  const found = messages.flatMap(({ info, parts }) =>
    parts.flatMap((part) => {
      const done =
        part.type === "tool" && part.state.status === "completed" ? part.state : undefined;
      /** @type {Item[]} */
      let items = [];
      if (part.type === "tool" && done) {
        items = inResult(part.tool, done, directory);
      } else if (info.role === "user" && part.type === "text") {
        // A file that a prompt names is attached as a synthetic part.
        const files = parts.flatMap((it) => (it.type === "file" ? [fileOf(it.url)] : []));
        const command = commandIn(part);
        items = part.synthetic ? asOutput(part.text, files, directory) : command ? [command] : [];
      }
      const at = done?.time.end ?? info.time.created;
      const isPruned = Boolean(done?.time.compacted);
      return items.map((item) => ({ part: part.id, isPruned, item: { ...item, at } }));
    }),
  );
  return found.sort((a, b) => a.item.at - b.item.at);
}

/** @param {string} url */
function fileOf(url) {
  return url.startsWith("file:") ? fileURLToPath(url) : "";
}
