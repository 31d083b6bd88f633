// Plays a recorded session to the real daemon, with faults of the daemon and of the hooks.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Random, seedsOr } from "../support/random.js";
import { Sandbox, SOURCE, textOf } from "../support/sandbox.js";

/** Each surrounds a step. The daemon is back for the next one. */
const FAULTS = {
  async paused(box, step) {
    const pid = box.daemonPid;
    process.kill(pid, "SIGSTOP");
    await step().finally(() => process.kill(pid, "SIGCONT"));
  },
  async killed(box, step, random) {
    const running = step();
    await new Promise((resolve) => setTimeout(resolve, random.below(6)));
    await Promise.all([box.killDaemon(), running]);
  },
  async dead(box, step) {
    await box.killDaemon();
    await step();
  },
};

/** The entries of a host's recorded session, as if it had run in `box`. */
export const recordingOf = (host, box) =>
  readFileSync(join(SOURCE, "tests/hosts", host, "session.jsonl"), "utf8")
    .replaceAll("/sandbox", box.root)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

const isReplay = (text) => text.includes("<skill name=");

/**
 * The steps of a host that has hooks. Each writes the files that came before it, and runs one.
 * Its `record` and `hook` do each of these alone.
 */
export function hookSteps(host, box, injected) {
  const steps = [];
  let files = [];
  // A time in milliseconds ties a hook's input to its row, so both get the same new one.
  const times = new Map();
  const renewed = (key, value) => {
    // The host records a replay only if a hook has printed one.
    if (typeof value === "string" && isReplay(value) && !injected.some(isReplay)) return "";
    if (key !== "timestamp" || typeof value !== "number") return value;
    if (!times.has(value)) times.set(value, Date.now());
    return times.get(value);
  };
  const write = ({ file, text, row }) => {
    if (!row) return box.write(file, text);
    mkdirSync(dirname(file), { recursive: true });
    const timestamp = row.timestamp && new Date().toISOString();
    appendFileSync(file, `${JSON.stringify({ ...row, timestamp }, renewed)}\n`);
  };
  for (const entry of recordingOf(host, box)) {
    if (entry.file) files.push(entry);
    // No recorded replay has more parts.
    if (entry.file || entry.part > 2) continue;
    const { name, part, input, env } = entry;
    const before = files;
    files = [];
    const record = () => before.forEach(write);
    const hook = async () => {
      const args = [host, ...(part ? ["--part", `${part}`] : []), ...(name ? [name] : [])];
      const text = typeof input === "string" ? input : JSON.stringify(input, renewed);
      injected.push((await box.run("reprise-hook", args, { env, input: text })).stdout);
    };
    steps.push(Object.assign(() => (record(), hook()), { record, hook }));
  }
  return steps;
}

/** What a compaction would replay for each session now, and how often the model got each line. */
async function outcomeOf(box, injected, countsCopies) {
  const { sessions } = await box.client.call("session.list");
  const states = [];
  for (const { host, id, parent, loaded_skills, compactions, usage } of sessions) {
    const session = { host, id };
    const replay = textOf(await box.client.call("session.preview", { session }));
    const owed = textOf(await box.client.call("session.pending", { session }));
    injected.push(owed);
    states.push({
      isChild: Boolean(parent),
      loaded_skills,
      compactions,
      tokens: usage.input_tokens,
      replay,
    });
  }
  const marks = injected
    .join("")
    .match(/End of \w+\.|Never push to main/g)
    .sort();
  // The recordings have no pin, so Reprise finds it missing from them, and may send it again.
  const skills = marks.filter((it) => countsCopies && it.startsWith("End"));
  const outcome = {
    sessions: states.sort((a, b) => a.isChild - b.isChild),
    marks: [...new Set(marks)],
    skills,
  };
  return JSON.parse(JSON.stringify(outcome).replaceAll(box.root, ""));
}

/** Calls `play(box, steps, ensureDaemon)` in a new sandbox, and returns what came of it. */
async function inSandbox({ stepsOf, countsCopies, repeatsLast }, play) {
  const box = new Sandbox(undefined, { REPRISE_AUTOSTART: "0" });
  const ensureDaemon = () => box.newClient({ autostart: true }).call("daemon.info");
  try {
    await ensureDaemon();
    await box.client.call("pins.set", { directory: box.project, text: "Never push to main." });
    const injected = [];
    const steps = stepsOf(box, injected);
    await play(box, steps, ensureDaemon);
    // Only a later step reads the rows that the last one has missed.
    if (repeatsLast) await steps.at(-1)();
    return { steps: steps.length, injected, outcome: await outcomeOf(box, injected, countsCopies) };
  } finally {
    await box.close();
  }
}

const play = (host, { fault, at, seed } = {}) =>
  inSandbox(host, async (box, steps, ensureDaemon) => {
    for (const [index, step] of steps.entries()) {
      await (index === at ? FAULTS[fault](box, step, new Random(seed)) : step());
      if (index === at) await ensureDaemon();
    }
  });

/** Takes the daemon's state away, as the loss of its database would. The pin is set again. */
async function loseState(box, ensureDaemon) {
  const { database } = await box.client.call("daemon.info");
  await box.killDaemon();
  for (const suffix of ["", "-wal", "-shm"]) rmSync(database + suffix, { force: true });
  await ensureDaemon();
  await box.client.call("pins.set", { directory: box.project, text: "Never push to main." });
}

/** The host writes its record as usual, but its hooks go astray. The last few steps are as usual. */
const playAstray = (host, random, losesState) =>
  inSandbox(host, async (box, steps, ensureDaemon) => {
    const usualFrom = steps.length - (host.lastSteps ?? 2);
    const lossAt = losesState ? 1 + random.below(usualFrom - 1) : -1;
    let late = [];
    for (const [index, step] of steps.entries()) {
      if (index === lossAt) await loseState(box, ensureDaemon);
      const { record, hook = step } = step;
      const due = late;
      late = [];
      record?.();
      const fate = index < usualFrom && !host.isNeeded?.(index) ? random.below(6) : -1;
      if (fate === 0) late.push(hook);
      else if (fate !== 1) await hook();
      if (fate === 2) await hook();
      for (const each of due) await each();
    }
  });

/** Of the main session, since a subagent whose hooks are all dropped is never heard of. */
const nextReplayOf = ({ sessions: [{ replay, tokens }] }, { recordsUsage = true }) =>
  recordsUsage ? { replay, tokens } : { replay };

/**
 * `stepsOf(box, injected)` returns the steps, which add what they inject. `./dev test-all` tries
 * each fault at each step, unless `isExempt` by what it injects. Otherwise a seed chooses a few:
 * a fresh one, or those of REPRISE_SEEDS. No hook goes astray in the `lastSteps`, since something
 * must read the record's end, or where `isNeeded(index)` says that the record cannot replace it.
 */
export function testFaults(title, host) {
  const seeds = seedsOr(`${randomInt(1e9)}`);
  let faultless;
  for (const fault of Object.keys(FAULTS)) {
    test(`field report 42: ${title}: the replay is the same if the daemon is ${fault} for a step`, async (t) => {
      const { steps, injected, outcome } = await (faultless ??= play(host));
      for (const seed of seeds) {
        t.diagnostic(`To play it again: REPRISE_SEEDS=${seed}`);
        const random = new Random(`${seed} ${fault}`);
        const few = Array.from({ length: fault === "dead" ? 4 : 2 }, () => random.below(steps));
        for (const at of process.env.REPRISE_WIDE ? Array(steps).keys() : few) {
          if (host.isExempt?.(injected[at])) continue;
          const faulty = await play(host, { fault, at, seed: `${seed} ${at}` });
          assert.deepEqual({ at, ...faulty.outcome }, { at, ...outcome });
        }
      }
    });
  }

  for (const losesState of [false, true]) {
    const also = losesState ? ", and the state is lost half-way" : "";
    test(`${title}: the next replay is the same if hooks are dropped, repeated or late${also}`, async (t) => {
      const { outcome } = await (faultless ??= play(host));
      for (const seed of seeds) {
        t.diagnostic(`To play it again: REPRISE_SEEDS=${seed}`);
        for (let round = 0; round < (process.env.REPRISE_WIDE ? 15 : 3); round++) {
          const astray = await playAstray(host, new Random(`${seed} ${round}`), losesState);
          assert.deepEqual(
            { round, ...nextReplayOf(astray.outcome, host) },
            { round, ...nextReplayOf(outcome, host) },
          );
        }
      }
    });
  }
}
