// Keeps a fact on disk for a daemon that could not take it, as client/lib/spool.cpp does.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MOST_SPOOLED = 10_000;
const MOST_SPOOLED_BYTES = 64 * 1024 * 1024;
let sequence = 0;

/** @param {unknown} value */
const digestOf = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex");

/**
 * @param {string} folder
 * @param {number} bytes
 */
function hasRoom(folder, bytes) {
  const names = readdirSync(folder);
  for (const name of names) {
    bytes += statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  }
  return names.length < MOST_SPOOLED && bytes <= MOST_SPOOLED_BYTES;
}

/**
 * Masking credentials is the daemon's job, so all that could hold one is left out.
 * @param {string | {command: string}} each
 */
function withProgramOnly(each) {
  const fields = typeof each === "string" ? { command: each } : each;
  const program = /^[\w./-]+(?= |$)/.exec(fields.command)?.[0] ?? "";
  const command = fields.command && `${program} ...`.trim();
  return { ...fields, command, error: undefined, fingerprint: "" };
}

/**
 * Synchronous, so that facts keep their order and survive a host that is exiting.
 * @param {string} folder
 * @param {string} method
 * @param {Record<string, unknown>} params
 */
export function spoolFact(folder, method, params) {
  /** @type {Record<string, unknown>} */
  const kept = { ...params, deliver: false };
  if (method === "session.summary" || Object(params.session).unsaved) return;
  if (method === "session.events") {
    // The cursor has not moved, so the events are read again. Only a payload must be taken back.
    if (kept.take !== "owed" && kept.take !== "context") return;
    Object.assign(kept, { events: [], from: undefined, to: undefined, more: undefined });
  }
  if (method === "session.message") delete kept.text;
  if (Array.isArray(kept.commands)) kept.commands = kept.commands.map(withProgramOnly);
  if (Array.isArray(kept.subagents))
    kept.subagents = kept.subagents.map(({ id, state }) => ({ id, state }));
  if (Array.isArray(kept.todos)) kept.todos = [];
  if (Array.isArray(kept.todo_changes))
    kept.todo_changes = kept.todo_changes.map(({ id, status }) => ({ id, status }));
  delete kept.words;
  if (kept.handoff !== undefined) {
    // No answer came, so the host kept its conversation.
    method = "session.compaction_failed";
    const reason = "the daemon did not answer the hand-off";
    Object.assign(kept, { reason, compaction_key: kept.key, handoff: undefined, call: undefined });
  }

  const fact = Buffer.from(JSON.stringify({ method, params: kept }));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!hasRoom(folder, fact.length)) throw new Error(`${folder}: the spool is full`);
  const time = String(Date.now()).padStart(15, "0");
  const own = `${time}-${String(sequence++).padStart(10, "0")}-${process.pid}`;
  // Of these, only a session's latest counts, and it must come before that session's other facts.
  const name = method === "session.off" ? `0-off-${digestOf(params.session)}` : own;
  const draft = join(folder, `.${own}`);
  try {
    writeFileSync(draft, fact, { mode: 0o600 });
    renameSync(draft, join(folder, `${name}.json`));
  } finally {
    rmSync(draft, { force: true });
  }
}
