// What each of pi's messages says of skills, of the user's words and of the task. No I/O.
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { asOutput, LOADED_BODY } from "../../../plugin/outputs.js";
import { tagOf, wordsThatReached } from "./inputs.js";
import { keyOf, textOf } from "./messages.js";
import { TOOL_PREFIX } from "./tools.js";

/** @import { Activity, Todo } from "../../../js/protocol.js" */
/** @import { Item } from "../../../plugin/outputs.js" */
/** @import { Message } from "./messages.js" */
/** @typedef {Extract<Message, {role: "toolResult"}>} ToolResult */
/**
 * @typedef {object} Finding
 * @property {Item[]} sightings The texts that are, or may show, a skill.
 * @property {string} [words] What the user typed, if it is their prompt.
 * @property {string} [prompt] The whole text of such a prompt.
 * @property {Activity} [outcome] What a tool call has done.
 */

/**
 * @typedef {object} Place
 * @property {string} directory
 * @property {Map<string, string>} loneSkills The name of each skill that has no folder, by its file.
 */

/** What pi makes of `/skill:name arguments`. */
const SKILL_BLOCK =
  /^<skill name="([^"]+)" location="([^"]+)">\n.*\n\n([^]*)\n<\/skill>(?:\n\n([^]+))?$/;
/** What it makes of `@file` on its command line. */
const FILE_BLOCK = /<file name="(\/[^"]+)">\n([^]*?)\n<\/file>\n?/g;
const EXIT_STATUS = /\s*Command exited with code (\d+)$/;
const MORE_TO_READ = /Use offset=\d+ to continue\.\]$/;
const EDITORS = ["edit", "write"];

/**
 * A path as pi's tools read it.
 * @param {string} path
 * @param {string} directory
 */
const fileAt = (path, directory) =>
  resolve(directory, path.replace(/^@/, "").replace(/^~(?=\/)/, homedir()));

/**
 * To the daemon, a skill that is one Markdown file is a command, since it has no folder.
 * @param {string} path
 * @param {string} name
 * @param {string} text
 * @returns {Item}
 */
const skillAt = (path, name, text) =>
  isLone(path)
    ? { name, text, files: [path], seen_as: "command" }
    : { name, text, path, seen_as: "skill" };

/** @param {string} file A skill's. */
export const isLone = (file) => basename(file) !== "SKILL.md";

/**
 * @param {Message} prompt
 * @param {string} directory
 * @returns {Finding}
 */
function inPrompt(prompt, directory) {
  const text = textOf(prompt);
  const { synthetic, template, file, typed = "" } = tagOf(prompt);
  /** @type {(sightings: Item[], words: string) => Finding} */
  const found = (sightings, words) =>
    synthetic ? { sightings } : { sightings, words: words.trim(), prompt: text };

  if (template) {
    const files = file ? [file] : [];
    const words = `/${template} ${wordsThatReached(typed, text)}`;
    return found([{ name: template, text, files, seen_as: "command" }], words);
  }
  const [, name, path, body, request = ""] = SKILL_BLOCK.exec(text) ?? [];
  if (name) return found([skillAt(path, name, body)], `/skill:${name} ${request}`);
  const attached = [...text.matchAll(FILE_BLOCK)];
  return found(
    attached.flatMap(([, source, content]) => asOutput(content, [source], directory)),
    text.replace(FILE_BLOCK, "@$1 "),
  );
}

/**
 * pi has no todo list, but an extension's tool keeps its own in the details of each result.
 * @param {ToolResult} result
 * @returns {Todo[] | undefined}
 */
function todosIn({ toolName, details }) {
  const list = /todo/i.test(toolName) && Object(details).todos;
  if (!Array.isArray(list)) return undefined;
  const todos = list.map(Object).map(({ text, content = text, status, done }) => ({
    content,
    status: typeof status === "string" ? status : done ? "completed" : "pending",
  }));
  return todos.every(({ content }) => typeof content === "string") ? todos : undefined;
}

/**
 * @param {ToolResult} result
 * @param {Record<string, unknown>} args
 * @param {string} directory
 * @returns {Activity | undefined}
 */
function outcomeOf(result, args, directory) {
  const { toolName: tool, isError: failed } = result;
  const [id, text] = [keyOf(result), textOf(result)];
  if (tool === "bash" && typeof args.command === "string") {
    const exit = (failed && Number(EXIT_STATUS.exec(text)?.[1])) || undefined;
    const output = text.replace(EXIT_STATUS, "");
    const error = failed && output && output !== "(no output)" ? output : undefined;
    return { commands: [{ command: args.command, id, failed, exit, error }] };
  }
  if (tool === "subagent") {
    const title = typeof args.agent === "string" ? args.agent : tool;
    return { subagents: [{ id, title, state: failed ? "stopped" : "ended", conclusion: text }] };
  }
  if (failed) return undefined;
  if (EDITORS.includes(tool) && typeof args.path === "string")
    return { files: [fileAt(args.path, directory)] };
  const todos = todosIn(result);
  return todos && { todos };
}

/**
 * @param {ToolResult} result
 * @param {Record<string, unknown>} args
 * @param {Place} place
 * @returns {Item[]}
 */
function sightingsIn(result, args, { directory, loneSkills }) {
  if (EDITORS.includes(result.toolName)) return [];
  const output = textOf(result);
  if (result.toolName === `${TOOL_PREFIX}use_skill`) {
    const { name, folder: path } = Object(result.details);
    const text = LOADED_BODY.exec(output)?.[1];
    if (text && path) return [{ name, path, text, seen_as: "skill" }];
  }
  const origin = Object.values(args).filter((it) => typeof it === "string");
  const file = typeof args.path === "string" ? fileAt(args.path, directory) : "";
  const lone = result.toolName === "read" && !result.isError && loneSkills.get(file);
  if (lone && Number(args.offset ?? 1) <= 1 && !MORE_TO_READ.test(output))
    return [skillAt(file, lone, output)];
  return asOutput(output, [...origin, file], directory);
}

/**
 * By each message's key, in their order.
 * @param {Message[]} messages
 * @param {Place} place
 */
export function findingsIn(messages, place) {
  const { directory } = place;
  /** @type {Map<string, Finding>} */
  const findings = new Map();
  /** @type {Map<string, Record<string, unknown>>} */
  const calls = new Map();
  for (const message of messages) {
    const key = keyOf(message);
    if (message.role === "assistant") {
      for (const it of message.content) if (it.type === "toolCall") calls.set(it.id, it.arguments);
    } else if (message.role === "user") {
      findings.set(key, inPrompt(message, directory));
    } else if (message.role === "toolResult") {
      const args = calls.get(message.toolCallId) ?? {};
      const sightings = sightingsIn(message, args, place);
      findings.set(key, { sightings, outcome: outcomeOf(message, args, directory) });
    } else if (message.role === "bashExecution" && !message.excludeFromContext) {
      findings.set(key, { sightings: asOutput(message.output, [message.command], directory) });
    }
  }
  return findings;
}

/**
 * What a context with these findings holds: skills, prompts, and the output of failures and subagents.
 * @param {Map<string, Finding>} findings
 * @returns {Item[]}
 */
export function presentIn(findings) {
  return [...findings].flatMap(([name, { sightings, words, outcome }]) => {
    if (words !== undefined) return [...sightings, { kind: "words", name }];
    const hasOutput = outcome?.subagents || outcome?.commands?.some((it) => Object(it).error);
    return hasOutput ? [...sightings, { kind: "task", name }] : sightings;
  });
}
