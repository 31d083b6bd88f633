// The plugin's Follower on messages that record.js took from the real OpenCode, with no daemon.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Follower } from "../../../client/hosts/opencode/plugin/follower.js";
import { contextAfter, lastSummary } from "../../../client/hosts/opencode/plugin/messages.js";

const HISTORY = readFileSync(new URL("session.jsonl", import.meta.url), "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line));
const SUMMARY = lastSummary(HISTORY);
const names = (items) => items.map(({ name }) => name);

/** Returns the facts that some requests cause, and the last request as it goes out. */
async function follow(...requests) {
  const facts = [];
  const replay = { epoch: 0, injections: [{ id: 1, text: "PAYLOAD" }] };
  const daemon = {
    call: async () => replay,
    report: async (method, params) => (facts.push({ method, ...params }), replay),
  };
  const unknown = async () => undefined;
  const host = {
    directory: "/sandbox/home/project",
    history: async () => HISTORY,
    warn: assert.fail,
    setup: unknown,
    ...{ session: unknown, listedSkills: unknown, contextWindow: unknown, deniedSkills: unknown },
  };
  const follower = new Follower(HISTORY[0].info.sessionID, daemon, host);
  let sent;
  for (const request of requests) await follower.inject((sent = structuredClone(request)));
  return { of: (method) => facts.filter((fact) => fact.method === method), sent };
}

test("a session that is met after its compaction is read from its history", async () => {
  const [sync, ...others] = (await follow(contextAfter(HISTORY, SUMMARY))).of("session.sync");
  assert.deepEqual(
    [sync.compaction_key, names(sync.loaded), names(sync.present), others],
    [SUMMARY.info.id, ["audit", "deploy", "recent"], ["recent"], []],
  );
  assert.match(sync.loaded[0].text, /^1\. Rule 1 of audit[^]*End of audit\.$/);
});

test("a new summary is one compaction, with the skills of the kept tail", async () => {
  const after = contextAfter(HISTORY, SUMMARY);
  const { of } = await follow(HISTORY.slice(0, 1), after, after);
  assert.deepEqual(
    of("session.compacted").map(({ key, kept }) => [key, names(kept)]),
    [[SUMMARY.info.id, ["recent"]]],
  );
});

test("the payload follows the summary, once", async () => {
  const { sent } = await follow(contextAfter(HISTORY, SUMMARY));
  const places = sent.flatMap(({ parts }, at) => (parts[0]?.text === "PAYLOAD" ? [at] : []));
  assert.deepEqual(places, [sent.findIndex(({ info }) => info.id === SUMMARY.info.id) + 1]);
});
