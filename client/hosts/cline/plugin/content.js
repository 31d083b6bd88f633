// Translates Cline's prompts and tool results into events. No I/O.
import { LOADED_BODY } from "../../../plugin/tools.js";

/** @import { AgentMessage, AgentToolResultPart } from "@cline/shared" */
/** @import { SessionEvent } from "../../../js/protocol.js" */
/**
 * @typedef {object} Surroundings What the messages do not say by themselves.
 * @property {Map<string, unknown>} inputs Of the tool calls, by their ids.
 * @property {boolean} [attended]
 * @property {(name: string, body: string) => string | undefined} folderOf A skill's.
 */

/** Cline wraps what is typed. Its reminders in the user's role have no wrapper. */
const TYPED = /^<user_input [^>]*>(?:<mode_notice>[^]*?<\/mode_notice>\s*)?([^]*)<\/user_input>/;
/** The prompts that Cline sends to itself. */
const OWN =
  /^(\[TASK RESUMPTION\]|System-delivered teammate|The user approved switching to act mode\.)/;
const SKILL =
  /^<command-name>(.*)<\/command-name>[^]*?<command-instructions>\n(?:Description: [^]*?\n\n)?([^]*)\n<\/command-instructions>$/;

/** @type {Record<string, string[] | undefined>} The list in a tool's input, and the name of one item. */
const LISTS = { run_commands: ["commands", "command"], read_files: ["files", "path"] };

/**
 * Of a long result, Cline gives its model the first and the last 4,000 characters, less a note.
 * @param {string} text
 */
const asShown = (text) =>
  text.length > 8000 ? `${text.slice(0, 3980)}\n...\n${text.slice(-3980)}` : text;

/**
 * The arguments of each operation, for a tool that takes several at once.
 * @param {string} tool
 * @param {unknown} input
 * @returns {unknown[]}
 */
export function operationsIn(tool, input) {
  const [list, name] = LISTS[tool] ?? [];
  if (!list) return [input];
  return [Object(input)[list] ?? input].flat().map((it) => {
    if (typeof it === "string") return { [name]: it };
    // It also takes a program with its arguments.
    return name === "command"
      ? { command: [it?.command ?? it?.cmd, it?.args ?? []].flat().join(" ") }
      : it;
  });
}

/**
 * @param {{id: string, tool: string, arguments: unknown}} call
 * @param {{result?: unknown, error?: string, success: boolean}} done
 * @returns {SessionEvent[]}
 */
function inOperation(call, { result, error = "", success }) {
  const exit = Number(/Command exited with code (\d+)/.exec(error)?.[1]) || undefined;
  const output = typeof result === "string" ? result : "";
  const text = asShown(exit ? output.replace(/^\[Command exited.*\n?/, "") : output || error);
  return [
    { type: "tool_call", ...call },
    {
      type: "tool_result",
      id: call.id,
      text,
      end: success === false ? "failed" : "succeeded",
      exit,
    },
  ];
}

/**
 * @param {string} tool
 * @param {string} output
 * @param {Surroundings} around
 * @returns {SessionEvent | undefined}
 */
function skillIn(tool, output, { folderOf }) {
  if (tool === "reprise_use_skill") {
    const [, name, path] = /^<skill name="(.*)">\nFolder: (.*)/.exec(output) ?? [];
    const text = LOADED_BODY.exec(output)?.[1];
    return text ? { type: "instructions", channel: "skill", name, path, text } : undefined;
  }
  const [, name, text] = (tool === "skills" && SKILL.exec(output)) || [];
  if (!text) return undefined;
  return { type: "instructions", channel: "skill", name, path: folderOf(name, text), text };
}

/**
 * None unless `text` is a whole object in JSON.
 * @param {string} text
 */
export function fieldsOf(text) {
  try {
    return text.startsWith("{") ? JSON.parse(text) : {};
  } catch {
    return {};
  }
}

/**
 * @param {AgentToolResultPart} part
 * @param {Surroundings} around
 * @returns {SessionEvent[]}
 */
function inResult({ toolCallId: id, toolName: tool, output, isError }, around) {
  const input = around.inputs.get(id);
  if (LISTS[tool] && Array.isArray(output)) {
    const given = operationsIn(tool, input);
    return output
      .filter((done) => typeof done?.query === "string")
      .flatMap((done, at) => inOperation({ id: `${id}:${at}`, tool, arguments: given[at] }, done));
  }
  const text = typeof output === "string" ? output : (JSON.stringify(output) ?? "");
  // A result that is an object becomes JSON when Cline stores it.
  const fields = fieldsOf(text);
  if (typeof fields.success === "boolean")
    return inOperation({ id, tool, arguments: input }, fields);
  const skill = skillIn(tool, text, around);
  /** @type {SessionEvent[]} */
  const events = [
    { type: "tool_call", id, tool, arguments: input },
    {
      type: "tool_result",
      id,
      text: skill ? "" : asShown(text),
      end: isError ? "not_run" : "succeeded",
    },
  ];
  if (skill) events.push(skill);
  if (isError) return events;
  // With nobody there, Cline itself chooses the first option.
  if (tool === "ask_question" && around.attended && !text.startsWith("[User dismissed"))
    events.push({
      type: "user_decision",
      decision: "answer",
      text,
      question: Object(input).question,
    });
  if (tool === "spawn_agent" && typeof fields.text === "string") {
    const state = fields.finishReason === "completed" ? "ended" : "stopped";
    const conclusion = asShown(fields.text);
    events.push({
      type: "subagent_changed",
      subagent: { id, title: "subagent", state, conclusion },
    });
  }
  return events;
}

/** @param {AgentMessage} message */
export const isPrompt = ({ role, content }) =>
  role === "user" && content.some((part) => part.type === "text" && TYPED.test(part.text));

/**
 * @param {AgentMessage} message
 * @param {Surroundings} around
 * @returns {SessionEvent[]}
 */
export function contentOf({ id, role, content }, around) {
  if (role === "assistant") return [];
  return content.flatMap((part) => {
    if (part.type === "tool-result")
      return part.toolName === "submit_and_exit" ? [] : inResult(part, around);
    if (part.type === "file") return { type: "attachment", text: part.content, origin: part.path };
    const text = part.type === "text" ? TYPED.exec(part.text)?.[1] : undefined;
    return text === undefined || OWN.test(text)
      ? []
      : { type: "user_message", id, fingerprint: id, text };
  });
}
