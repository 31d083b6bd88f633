// Translates pi's messages, as it stores them or as it sends them, into events. No I/O.
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { wordsThatReached } from "../../../plugin/sent.js";
import { LOADED_BODY } from "../../../plugin/tools.js";
import { tagOf } from "./inputs.js";
import { EXIT_STATUS, keyOf, textOf } from "./messages.js";
import { TOOL_PREFIX } from "./tools.js";

/** @import { SessionEvent, Subagent, Todo } from "../../../js/protocol.js" */
/** @import { Message } from "./messages.js" */
/** @import { NestedCalls, ToolResult } from "./nested.js" */
/** @typedef {{id: string, args: Record<string, unknown>}} Call */

/** What pi makes of `/skill:name arguments`. */
const SKILL_BLOCK =
  /^<skill name="([^"]+)" location="([^"]+)">\n.*\n\n([^]*)\n<\/skill>(?:\n\n([^]+))?$/;
/** What it makes of `@file` on its command line. */
const FILE_BLOCK = /<file name="(\/[^"]+)">\n([^]*?)\n<\/file>\n?/g;
const MORE_TO_READ = /Use offset=\d+ to continue\.\]$/;

/** @param {string} file A skill's. */
export const isLone = (file) => basename(file) !== "SKILL.md";

/**
 * To the daemon, a skill that is one Markdown file is a command, since it has no folder.
 * @param {string} path
 * @param {string} name
 * @param {string} text
 * @returns {SessionEvent}
 */
const skillAt = (path, name, text) =>
  isLone(path)
    ? { type: "instructions", channel: "command", name, text, files: [path] }
    : { type: "instructions", channel: "skill", name, text, path };

/**
 * What was typed, and what pi has put in the prompt for it.
 * @param {Message} prompt
 * @returns {[string, SessionEvent[]]}
 */
function partsOf(prompt) {
  const text = textOf(prompt);
  const { template, file, typed = "" } = tagOf(prompt) ?? {};
  if (template) {
    const files = file ? [file] : [];
    return [
      `/${template} ${wordsThatReached(typed, text)}`,
      [{ type: "instructions", channel: "command", name: template, text, files }],
    ];
  }
  const [, name, path, body, request = ""] = SKILL_BLOCK.exec(text) ?? [];
  if (name) return [`/skill:${name} ${request}`, [skillAt(path, name, body)]];
  return [
    text.replace(FILE_BLOCK, "@$1 "),
    [...text.matchAll(FILE_BLOCK)].map(([, origin, text]) => ({
      type: "attachment",
      text,
      origin,
    })),
  ];
}

/**
 * @param {Message} prompt
 * @returns {SessionEvent[]}
 */
function inPrompt(prompt) {
  const [words, added] = partsOf(prompt);
  const [id, text] = [keyOf(prompt), words.trim()];
  if (tagOf(prompt)?.synthetic) return [{ type: "attachment", text }, ...added];
  return [{ type: "user_message", id, fingerprint: id, text }, ...added];
}

/**
 * pi has no todo list, but an extension's tool keeps its own in the details of each result.
 * @param {ToolResult} result
 * @returns {Todo[] | undefined}
 */
function todosIn({ toolName, details, isError }) {
  const list = !isError && /todo/i.test(toolName) && Object(details).todos;
  if (!Array.isArray(list)) return undefined;
  const todos = list.map(Object).map(({ text, content = text, status, done }) => ({
    content,
    status: typeof status === "string" ? status : done ? "completed" : "pending",
  }));
  return todos.every(({ content }) => typeof content === "string") ? todos : undefined;
}

/**
 * @param {string} id
 * @param {string} output
 * @param {boolean} isError
 * @returns {Extract<SessionEvent, {type: "tool_result"}>}
 */
function resultOf(id, output, isError) {
  const status = isError ? EXIT_STATUS.exec(output) : null;
  const text = status ? output.slice(0, status.index).trimEnd() : output;
  return {
    type: "tool_result",
    id,
    text: text === "(no output)" ? "" : text,
    end: isError ? "failed" : "succeeded",
    exit: Number(status?.[1]) || undefined,
  };
}

/** Reads messages in their order, since a result does not repeat its call. */
export class ContentReader {
  /** @type {Map<string, Call>} By pi's id, which some providers use again in each answer. */
  #calls = new Map();
  #directory;
  #loneSkills;
  #nested;

  /**
   * @param {string} directory
   * @param {Map<string, string>} loneSkills The name of each skill that has no folder, by its file.
   * @param {NestedCalls} nested
   */
  constructor(directory, loneSkills, nested) {
    this.#nested = nested;
    this.#directory = directory;
    this.#loneSkills = loneSkills;
  }

  /**
   * @param {Message} message
   * @returns {SessionEvent[]}
   */
  read(message) {
    if (message.role === "user") return inPrompt(message);
    if (message.role === "assistant") return this.#callsIn(message);
    if (message.role === "toolResult")
      return [...this.#nestedIn(message), ...this.#inResult(message)];
    if (message.role !== "bashExecution" || message.excludeFromContext) return [];
    return [
      { type: "user_decision", decision: "shell_command", text: message.command },
      { type: "attachment", text: message.output, origin: message.command },
    ];
  }

  /**
   * @param {Extract<Message, {role: "assistant"}>} answer
   * @returns {SessionEvent[]}
   */
  #callsIn({ content, timestamp, stopReason }) {
    if (stopReason === "aborted" || stopReason === "error") return [];
    return (content ?? []).flatMap((block) => {
      if (block.type !== "toolCall") return [];
      const [id, args] = [`${timestamp}:${block.id}`, { ...block.arguments }];
      this.#calls.set(block.id, { id, args });
      return { type: "tool_call", id, tool: block.name, arguments: args };
    });
  }

  /**
   * @param {ToolResult} result
   * @returns {SessionEvent[]}
   */
  #nestedIn(result) {
    return this.#nested.of(result).flatMap(({ id, tool, args, output, failed }) => [
      { type: "tool_call", id, tool, arguments: args },
      { ...resultOf(id, output, failed), unseen: true },
    ]);
  }

  /**
   * @param {ToolResult} result
   * @returns {SessionEvent[]}
   */
  #inResult(result) {
    const { id, args } = this.#calls.get(result.toolCallId) ?? { id: result.toolCallId, args: {} };
    const output = textOf(result);
    const skill = result.isError ? undefined : this.#skillIn(result, args, output);
    if (skill) return [resultOf(id, "", false), skill];

    const answer = resultOf(id, output, result.isError);
    /** @type {SessionEvent[]} */
    const events = [answer];
    const todos = todosIn(result);
    if (todos) events.push({ type: "todos_changed", todos });
    if (result.toolName !== "subagent") return events;
    const title = typeof args.agent === "string" ? args.agent : "subagent";
    /** @type {Subagent} */
    const subagent = {
      id,
      title,
      state: result.isError ? "stopped" : "ended",
      conclusion: answer.text,
    };
    return [...events, { type: "subagent_changed", subagent }];
  }

  /**
   * A skill that the daemon cannot know by its folder, or has handed out itself.
   * @param {ToolResult} result
   * @param {Call["args"]} args
   * @param {string} output
   * @returns {SessionEvent | undefined}
   */
  #skillIn({ toolName, details }, { path, offset = 1 }, output) {
    if (toolName === `${TOOL_PREFIX}use_skill`) {
      const { name, folder } = Object(details);
      const text = LOADED_BODY.exec(output)?.[1];
      if (text && folder)
        return { type: "instructions", channel: "skill", name, path: folder, text };
    }
    if (toolName !== "read" || typeof path !== "string" || Number(offset) > 1) return undefined;
    const file = resolve(this.#directory, path.replace(/^~(?=\/)/, homedir()));
    const name = this.#loneSkills.get(file);
    return name && !MORE_TO_READ.test(output) ? skillAt(file, name, output) : undefined;
  }
}
