// Translates OpenCode's messages, as it stores them or as it sends them, into events. No I/O.
import { basename, isAbsolute } from "node:path";
import { unescape } from "node:querystring";
import { wordsThatReached } from "../../../plugin/sent.js";
import { LOADED_BODY } from "../../../plugin/tools.js";
import { tagOf } from "./tags.js";

/** @import { Part, TextPart, ToolPart, ToolStateCompleted } from "@opencode-ai/sdk" */
/** @import { SessionEvent, Subagent } from "../../../js/protocol.js" */
/** @import { Entry } from "./messages.js" */

const BODY_IN_OUTPUT = {
  skill: /^<skill_content .*\n# Skill: .*\n\n([^]*)\n\nBase directory for this skill: /,
  use_skill: LOADED_BODY,
};

/** What OpenCode appends to a skill that is invoked as a slash command, before the arguments. */
const SLASH_SKILL = /\n+Base directory for this skill: (\/.+)\nRelative paths in this skill .*/;

/** A subfolder's instructions, as the tool `read` appends them. */
const INSTRUCTIONS =
  /^Instructions from: (\/.+)\n([^]*?)(?=\n+Instructions from: \/|\n<\/system-reminder>)/gm;

const TASK =
  /^<task id="([^"]+)" state="(\w+)">(?:[^]*?<task_(?:result|error)>\n([^]*)\n<\/task_\w+>)?/;

const REFUSAL = /^The user (?:rejected permission|dismissed this question)(?:.*?feedback: ([^]*))?/;

/**
 * @param {string} text A result of the tool `task`, or the news that one in the background has ended.
 * @param {string} [title]
 * @returns {SessionEvent[]}
 */
function subagentIn(text, title) {
  const [, id, status, conclusion] = TASK.exec(text) ?? [];
  if (!id) return [];
  /** @type {Subagent} */
  const subagent =
    status === "running"
      ? { id, title, state: "running" }
      : { id, title, state: status === "completed" ? "ended" : "stopped", conclusion };
  return [{ type: "subagent_changed", subagent }];
}

/**
 * What was typed for a part of a prompt, and the skill or command that it has the text of.
 * @param {TextPart} part
 * @returns {[string, SessionEvent[]]}
 */
function inTypedPart(part) {
  const path = SLASH_SKILL.exec(part.text)?.[1];
  const { command: name = path && basename(path), typed = "" } = tagOf(part);
  if (!name) return [part.text, []];
  const text = part.text.replace(SLASH_SKILL, "");
  return [
    `/${name} ${wordsThatReached(typed, text)}`.trim(),
    [{ type: "instructions", channel: path ? "skill" : "command", name, path, text }],
  ];
}

/**
 * @param {Entry} message
 * @returns {SessionEvent[]}
 */
function inPrompt({ info, parts }) {
  /** @type {string[]} */
  const typed = [];
  /** @type {SessionEvent[]} */
  const added = [];
  for (const [index, part] of parts.entries()) {
    if (part.type !== "text" || part.ignored) continue;
    // Other plugins send reminders as prompts.
    if (part.synthetic || part.text.startsWith("<system-reminder>")) {
      // A file that a prompt names follows the parts that have its text.
      const url = parts.slice(index).find((it) => it.type === "file")?.url ?? "";
      const origin = url.startsWith("file://") ? unescape(url.slice(7).split("?")[0]) : undefined;
      added.push({ type: "attachment", text: part.text, origin }, ...subagentIn(part.text));
    } else {
      const [words, events] = inTypedPart(part);
      typed.push(words);
      added.push(...events);
    }
  }
  if (typed.length === 0) return added;
  // A message is known by its time, which a fork keeps where it changes the id.
  const id = String(info.time.created);
  return [{ type: "user_message", id, fingerprint: id, text: typed.join("\n") }, ...added];
}

/**
 * What a tool that loads skills has returned.
 * @param {string} tool
 * @param {ToolStateCompleted} state
 * @returns {SessionEvent | undefined}
 */
function skillIn(tool, { output, metadata }) {
  const { name, dir, truncated } = metadata ?? {};
  if ((tool !== "skill" && tool !== "use_skill") || typeof name !== "string") return undefined;
  // OpenCode's built-in skills have no folder.
  const path = typeof dir === "string" && isAbsolute(dir) ? dir : undefined;
  const text = truncated ? undefined : BODY_IN_OUTPUT[tool].exec(output)?.[1];
  if (!text) return { type: "attachment", text: output, origin: path && `${path}/SKILL.md` };
  return { type: "instructions", channel: path ? "skill" : "command", name, path, text };
}

/**
 * What a call that has run to its end tells besides its output.
 * @param {string} tool
 * @param {ToolStateCompleted} state
 * @returns {SessionEvent[]}
 */
function newsIn(tool, { input, output, metadata }) {
  if (tool === "task") return subagentIn(output, String(input.description ?? "subagent"));
  if (tool === "read") {
    return [...output.matchAll(INSTRUCTIONS)].map(([, path, text]) => ({
      type: "instructions",
      channel: "instructions",
      path,
      text,
    }));
  }
  if (tool !== "question" || !Array.isArray(metadata?.answers)) return [];
  return metadata.answers.map((chosen, index) => ({
    type: "user_decision",
    decision: "answer",
    text: [chosen].flat().join(", "),
    question: Object(input.questions)[index]?.question,
  }));
}

/**
 * Set if the user has refused the call: their reason, or else an empty string.
 * @param {Part} part
 */
export function refusalOf(part) {
  const refusal =
    part.type === "tool" && part.state.status === "error" && REFUSAL.exec(part.state.error);
  return refusal ? (refusal[1] ?? "") : undefined;
}

/**
 * @param {ToolPart} part
 * @returns {SessionEvent[]}
 */
function inCall(part) {
  const { id, tool, state } = part;
  /** @type {SessionEvent} */
  const call = { type: "tool_call", id, tool, arguments: state.input };
  if (state.status === "error") {
    const reason = refusalOf(part);
    // A command that has run is complete, whatever its status.
    const end = reason !== undefined || tool === "bash" ? "not_run" : "failed";
    /** @type {SessionEvent} */
    const result = { type: "tool_result", id, text: state.error, end };
    if (!reason) return [call, result];
    return [
      call,
      { type: "user_decision", id, decision: "refusal", text: reason, call: id },
      result,
    ];
  }
  if (state.status !== "completed") return [];

  const { exit, dir } = state.metadata ?? {};
  // A command that the user ran by hand has no status.
  if (tool === "bash" && exit === undefined) {
    const command = String(state.input.command);
    return [
      { type: "user_decision", decision: "shell_command", text: command },
      { type: "attachment", text: state.output, origin: command },
    ];
  }
  if (tool === "read_skill_file" && typeof dir === "string") call.directory = dir;
  const skill = skillIn(tool, state);
  const text = skill || state.output === "(no output)" ? "" : state.output;
  const end = tool === "bash" && exit !== 0 ? "failed" : "succeeded";
  return [
    call,
    { type: "tool_result", id, text, end, exit: Number(exit) > 0 ? Number(exit) : undefined },
    ...(skill ? [skill] : newsIn(tool, state)),
  ];
}

/**
 * @param {Entry} message
 * @returns {SessionEvent[]}
 */
export function contentOf(message) {
  if (message.info.role === "user") return inPrompt(message);
  return message.parts.flatMap((part) => (part.type === "tool" ? inCall(part) : []));
}
