// The calls that a tool such as `codemode` makes, whose results reach only that tool. pi records no
// large arguments of them, and of their outputs only the start of an error. No I/O.
import { EXIT_STATUS, textOf } from "./messages.js";

/** @import { Message } from "./messages.js" */
/** @typedef {Extract<Message, {role: "toolResult"}>} ToolResult */
/** @typedef {{args?: Record<string, unknown>, output?: string, printed?: string}} Seen */

const LONGEST_RECORDED_ERROR = 500;

/** Without a last line that pi has cut. */
const wholeLinesOf = (error = "") =>
  error.length < LONGEST_RECORDED_ERROR ? error : error.replace(/\n?[^\n]*$/, "");

/**
 * The status, and the lines that the script has printed, as they are or as JSON. The rest may be what
 * another extension keeps from the model.
 * @param {string} output
 * @param {string} printed
 */
function linesThatReached(output, printed) {
  const isPrinted = (/** @type {string} */ line) =>
    printed.includes(line) || printed.includes(JSON.stringify(line).slice(1, -1));
  return output
    .replace(/\n$/, "")
    .split("\n")
    .filter((line) => EXIT_STATUS.exec(line)?.index === 0 || isPrinted(line))
    .join("\n");
}

/**
 * Some providers use the same ids again in each answer.
 * @param {ToolResult} result
 * @param {{id: string}} call
 */
const idOf = (result, call) => `${result.timestamp}:${call.id}`;

export class NestedCalls {
  /** @type {Map<string, Seen>} By pi's id, until the script ends. */
  #ofRunningScripts = new Map();
  /** @type {Map<string, Seen>} */
  #seen = new Map();

  /**
   * @param {string} id
   * @param {Seen} news
   */
  note(id, news) {
    this.#ofRunningScripts.set(id, { ...this.#ofRunningScripts.get(id), ...news });
  }

  /** @param {ToolResult} result */
  noteEnd(result) {
    const printed = textOf(result);
    for (const call of result.nestedCalls?.calls ?? []) {
      const { args, output = "" } = this.#ofRunningScripts.get(call.id) ?? {};
      this.#ofRunningScripts.delete(call.id);
      const lines = call.name === "bash" ? linesThatReached(output, printed) : undefined;
      this.#seen.set(idOf(result, call), { args, output: lines, printed });
    }
  }

  /**
   * Those that have ended, as far as pi has recorded them or this run has seen them.
   * @param {ToolResult} result
   */
  of(result) {
    const printed = result.nestedCalls ? textOf(result) : "";
    return (result.nestedCalls?.calls ?? []).flatMap((call) => {
      const id = idOf(result, call);
      const seen = this.#seen.get(id);
      const args = call.arguments ?? seen?.args;
      if (!args || call.status === "unfinished") return [];
      const known = seen?.output ?? wholeLinesOf(call.error);
      const isCurrent = seen?.output !== undefined && seen.printed === printed;
      const output = isCurrent ? known : linesThatReached(known, printed);
      return { id, tool: call.name, args, output, failed: call.status === "error" };
    });
  }
}
