// A host with a plugin has a reader in JavaScript and one in C++, which must agree.
import assert from "node:assert/strict";
import { chmodSync, copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SentRows } from "../../client/plugin/sent.js";
import { BIN } from "../support/sandbox.js";

/** The events that `reprise audit` gives to the daemon beside it, which here keeps a copy. */
async function auditedEvents(box, file) {
  const [program, copy] = ["reprise", "calls"].map((name) => join(box.root, "audit", name));
  const script = `#!/bin/sh\ntee '${copy}' | '${join(BIN, "reprised")}' "$@"\n`;
  chmodSync(box.write(join(box.root, "audit/reprised"), script), 0o755);
  copyFileSync(join(BIN, "reprise"), program);
  const { code, stderr } = await box.run(program, ["audit", file]);
  assert.equal(code, 0, stderr);
  const calls = readFileSync(copy, "utf8").trimEnd().split("\n");
  return calls.flatMap((line) => JSON.parse(line).params.events ?? []);
}

/** A kept prompt is known by its fingerprint alone. */
const comparable = (events) =>
  JSON.parse(JSON.stringify(events), (key, value) =>
    key === "kept" ? value.map((it) => ({ ...it, joins_turn: undefined })) : value,
  );

/** `rows` are what the plugin makes of the record that `file` has. Returns the types of events. */
export async function assertReadAlike(box, file, rows) {
  const sent = new SentRows();
  const ours = rows.flatMap((row) => sent.eventsOf({ ...row, wasSent: "as_stored" }));
  // A plugin is told the folder by its host. `audit` stops at the last compaction.
  const audited = (await auditedEvents(box, file)).filter((it) => it.type !== "session_described");
  const end = ours.findLastIndex(({ type }) => type === "compaction_ended") + 1 || ours.length;
  assert.deepEqual(comparable(audited), comparable(ours.slice(0, end)));
  return [...new Set(audited.map(({ type }) => type))].sort();
}
