// Plays a recorded exchange: one JSON line for each request, with its reply.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox.js";
import { raw } from "../support/wire.js";

export const fileOf = (name) => new URL(name, import.meta.url);

/** These depend on the moment, the machine or the wording, so only their type must stay. */
const MAY_VARY = new Set(
  `version pid uptime_s time created updated resumed next_cursor tokens score message detail prompt
   text waiting lapses announcement`.split(/\s+/),
);

/** The user's own words in a recording are in capitals, and must stay wherever they are. */
const usersWords = (value) => String(value).match(/[A-Z]+_[A-Z]+/g);

/** The files that every exchange is played among. Nothing in a database expires. */
export async function stage(t, database) {
  const box = new Sandbox(t);
  box.settings("retention.idle_days = 1000000\ncompaction.timeout_s = 1000000000");
  box.skill("deploy", { description: "Deploys the service to Kubernetes.", body: "DEPLOY_BODY" });
  box.skill("review", { description: "Reviews a pull request.", body: "REVIEW_BODY" });
  box.skill("once", { "disable-model-invocation": true, body: "ONCE_BODY" });
  box.write(".agents/skills/deploy/notes.md", "DEPLOY_NOTES");
  box.write("PLAN.md", "PLAN_TEXT");
  if (database) box.write(join(box.state, "state.db"), readFileSync(fileOf(database)));
  await box.client.call("daemon.info");
  return box;
}

/** `$ROOT` stands for the sandbox, both ways. */
export async function send(box, request) {
  const reply = await raw(box, JSON.stringify(request).replaceAll("$ROOT", box.root));
  return JSON.parse(reply.replaceAll(box.root, "$ROOT").split("\n")[0] || "null");
}

/** A later build may add fields, and methods and folders to the lists of those. */
function assertCompatible(actual, recorded, path) {
  const field = path.at(-1);
  const at = path.join(".");
  assert.equal(
    actual === null ? null : typeof actual,
    recorded === null ? null : typeof recorded,
    at,
  );
  if (field === "methods" || field === "searched") {
    assert.deepEqual(
      recorded.filter((each) => !actual.includes(each)),
      [],
      at,
    );
  } else if (recorded !== null && typeof recorded === "object") {
    assert.equal(actual.length, recorded.length, at);
    for (const key in recorded) assertCompatible(actual[key], recorded[key], [...path, key]);
  } else if (MAY_VARY.has(field)) {
    assert.deepEqual(usersWords(actual), usersWords(recorded), at);
  } else {
    assert.equal(actual, recorded, at);
  }
}

/**
 * Before 0.3.0, a subagent did not get its parent's pins. This takes those out of `answer`, and
 * numbers the other injections as if they had not been. `added` gathers their ids.
 */
function withoutParentsPins(answer, { request, reply }, added) {
  if (!answer?.result?.injections) return answer;
  const isNew = ({ kind, name }) =>
    kind === "pins" && !reply.result.injections.some((it) => it.name === name);
  const { injections } = answer.result;
  if (request.params.session.parent) added.push(...injections.filter(isNew).map(({ id }) => id));
  answer.result.injections = injections
    .filter(({ id }) => !added.includes(id))
    .map((it) => ({ ...it, id: it.id - added.filter((id) => id < it.id).length }));
  return answer;
}

export async function play(box, name) {
  const lines = readFileSync(fileOf(name), "utf8").trimEnd().split("\n");
  const isEarlier = ["protocol-1.jsonl", "protocol-1-at-0.2.0.jsonl"].includes(name);
  const added = [];
  for (const [index, line] of lines.map(JSON.parse).entries()) {
    const answer = await send(box, line.request);
    assertCompatible(isEarlier ? withoutParentsPins(answer, line, added) : answer, line.reply, [
      `${name}:${index + 1}`,
    ]);
  }
}
