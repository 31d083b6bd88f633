// Plays a recorded session to the real daemon, with a fault during one step after the other.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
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

/** The steps of a host that has hooks. Each writes the files that came before it, and runs one. */
export function hookSteps(host, box, injected) {
  const steps = [];
  let files = [];
  // A time in milliseconds ties a hook's input to its row, so both get the same new one.
  const times = new Map();
  const renewed = (key, value) => {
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
    steps.push(async () => {
      before.forEach(write);
      const args = [host, ...(part ? ["--part", `${part}`] : []), ...(name ? [name] : [])];
      const text = typeof input === "string" ? input : JSON.stringify(input, renewed);
      injected.push((await box.run("reprise-hook", args, { env, input: text })).stdout);
    });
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

async function play({ stepsOf, countsCopies, repeatsLast }, { fault, at, seed } = {}) {
  const box = new Sandbox(undefined, { REPRISE_AUTOSTART: "0" });
  const ensureDaemon = () => box.newClient({ autostart: true }).call("daemon.info");
  try {
    await ensureDaemon();
    await box.client.call("pins.set", { directory: box.project, text: "Never push to main." });
    const injected = [];
    const steps = stepsOf(box, injected);
    for (const [index, step] of steps.entries()) {
      await (index === at ? FAULTS[fault](box, step, new Random(seed)) : step());
      if (index === at) await ensureDaemon();
    }
    if (repeatsLast) await steps.at(-1)();
    return { steps: steps.length, injected, outcome: await outcomeOf(box, injected, countsCopies) };
  } finally {
    await box.close();
  }
}

/**
 * `stepsOf(box, injected)` returns the steps, which add what they inject. `./dev test-all` tries
 * each fault at each step, unless `isExempt` by what it injects. Otherwise a seed chooses a few:
 * a fresh one, or those of REPRISE_SEEDS.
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
}
