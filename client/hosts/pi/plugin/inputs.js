// Remembers where a prompt came from, which pi tells only before it expands and stores the prompt.
import { wordsThatReached } from "../../../plugin/sent.js";
import { textOf } from "./messages.js";

/** @import { InputEvent, SlashCommandInfo } from "@earendil-works/pi-coding-agent" */
/** @import { Message } from "./messages.js" */
/**
 * @typedef {object} Tag What the extension notes on a prompt. pi stores it, and a fork copies it.
 *   Even an empty one shows that the extension has seen the requests of that turn.
 * @property {true} [synthetic] An extension has sent it.
 * @property {string} [template] It is the prompt template of this name, filled in.
 * @property {string} [file] The template's.
 * @property {string} [typed] The template's arguments.
 */

/**
 * @param {Message} message
 * @returns {Tag | undefined}
 */
export const tagOf = (message) => Reflect.get(message, "reprise");

export class Inputs {
  /** @type {InputEvent[]} Those that have not become a message yet, oldest first. */
  #waiting = [];

  /** @param {InputEvent} input */
  add(input) {
    // If one begins a run, those before it were handled by an extension or taken back.
    this.#waiting = input.streamingBehavior ? [...this.#waiting, input] : [input];
  }

  /**
   * Empty for a prompt that the user typed as it stands.
   * @param {Message} prompt
   * @param {() => SlashCommandInfo[]} commands
   * @returns {Tag}
   */
  tagFor(prompt, commands) {
    const text = textOf(prompt);
    const input = this.#take(text);
    if (!input) return {};
    /** @type {Tag} */
    const origin = input.source === "extension" ? { synthetic: true } : {};
    const [, name, typed = ""] = /^\/(\S+)(?:\s+([^]*))?$/.exec(input.text) ?? [];
    if (!name || text.startsWith(`/${name}`)) return origin;
    const template = commands().find((it) => it.source === "prompt" && it.name === name);
    if (!template) return origin;
    const file = template.sourceInfo.path;
    return { ...origin, template: name, file, typed: wordsThatReached(typed, text) };
  }

  /**
   * The input with that text, or else the next in the order in which pi delivers them.
   * @param {string} text
   */
  #take(text) {
    const input =
      this.#waiting.find((it) => it.text === text) ??
      this.#waiting.find((it) => it.streamingBehavior !== "followUp") ??
      this.#waiting.at(0);
    this.#waiting = this.#waiting.filter((it) => it !== input);
    return input;
  }
}
