// Finds what the user typed in OpenCode's messages. No I/O.
import { outcomeIn } from "./activity.js";
import { isPrompt, OWN_ID } from "./messages.js";
import { tagOf } from "./sightings.js";

/** @import { Part } from "@opencode-ai/sdk" */
/** @import { ContextItem, UserWords } from "../../../js/protocol.js" */
/** @import { Entry } from "./messages.js" */

/**
 * A message is known by its time, which a fork keeps where it changes the id.
 * @param {Entry} message
 */
const fingerprintOf = ({ info }) => String(info.time.created);

/** @param {Part[]} parts */
const typedIn = (parts) =>
  parts
    .flatMap((part) => (part.type === "text" && !part.synthetic && !part.ignored ? part.text : []))
    .join("\n");

/** @param {Entry[]} messages */
export function promptsIn(messages) {
  return messages.filter(
    ({ info, parts }) => info.role === "user" && !info.id.startsWith(OWN_ID) && isPrompt(parts),
  );
}

/**
 * @param {Entry} sent A prompt as it goes to the model.
 * @param {Entry | undefined} stored The same in OpenCode's record, if that could be read.
 * @returns {Exclude<UserWords, string>}
 */
export function wordsOf(sent, stored) {
  const recorded = stored && typedIn(stored.parts);
  const isAsRecorded = recorded !== undefined && typedIn(sent.parts).includes(recorded);
  let text = isAsRecorded ? recorded : typedIn(sent.parts);
  const { command, typed = "" } = sent.parts.map(tagOf).find((tag) => tag.command) ?? {};
  if (command) text = `/${command} ${isAsRecorded || text.includes(typed) ? typed : ""}`.trim();
  const id = fingerprintOf(sent);
  const fidelity = isAsRecorded ? undefined : "rewritten";
  return { text, id, fingerprint: id, at: sent.info.time.created, fidelity };
}

/**
 * The messages, and the output of failures and subagents, that `context` holds.
 * @param {Entry[]} context
 * @returns {ContextItem[]}
 */
export function heldIn(context) {
  const outcomes = context.flatMap(({ parts }) => parts.flatMap((part) => outcomeIn(part) ?? []));
  const ids = outcomes.flatMap(({ commands = [], subagents = [] }) => [
    ...commands.flatMap((it) => (typeof it !== "string" && it.error && it.id) || []),
    ...subagents.flatMap((it) => (it.conclusion ? it.id : [])),
  ]);
  return [
    ...promptsIn(context).map((it) => ({ kind: "words", name: fingerprintOf(it) })),
    ...ids.map((name) => ({ kind: "task", name })),
  ];
}
