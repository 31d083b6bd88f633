// Kills the daemon while clients report facts, and then counts what it kept.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { Unavailable } from "../../client/js/index.js";
import { Random } from "../support/random.js";
import { eventually, Sandbox } from "../support/sandbox.js";

const KILLS = 200;
const CLIENTS = 6;
const SKILLS = Array.from({ length: 12 }, (_, i) => `skill-${i}`);

/** A session's worth of facts. Each leaves a mark of its own, so no other can hide its loss. */
function factsOfSession(random) {
  return SKILLS.map((name, i) => {
    const key = `k${i}`;
    const usage = { input_tokens: 1 + random.below(100_000), output_tokens: random.below(1000) };
    return random.pick([
      { method: "session.usage", params: { key, ...usage } },
      { method: "session.usage", params: usage },
      { method: "skills.load", params: { key, name } },
      { method: "skills.loaded", params: { key, name } },
      { method: "session.compacted", params: { key } },
      { method: "pins.set", params: { name: key, text: `Rule ${i}.` } },
    ]);
  });
}

function expectedOf(facts) {
  const of = (prefix) => facts.filter((it) => it.method.startsWith(prefix)).map((it) => it.params);
  const usages = of("session.usage");
  const total = (field) => usages.reduce((sum, usage) => sum + usage[field], 0);
  const compactions = of("session.compacted").length;
  return {
    totals: [total("input_tokens"), total("output_tokens")],
    requests: usages.map((usage) => usage.input_tokens + usage.output_tokens),
    epoch: compactions,
    compactions,
    skills: new Set(of("skills.load").map(({ name }) => name)),
    pins: new Set(of("pins.set").map(({ text }) => text)),
  };
}

async function storedOf(client, session) {
  const [state, { requests }, { pins }] = await Promise.all(
    ["session.get", "session.timeline", "pins.list"].map((it) => client.call(it, { session })),
  );
  return {
    totals: [state.usage.input_tokens, state.usage.output_tokens],
    requests: requests.map(({ tokens }) => tokens),
    epoch: state.epoch,
    compactions: state.compactions,
    skills: new Set(state.loaded_skills),
    pins: new Set(pins.map(({ text }) => text)),
  };
}

/** Clients that report without a pause. A fact that was answered or spooled is never sent again. */
class Load {
  sessions = [];
  counts = { answered: 0, spooled: 0, retried: 0, storedUnanswered: 0 };
  #directory;
  #client;
  #stopping = false;

  constructor(directory, client) {
    this.#directory = directory;
    this.#client = client;
    this.ended = Promise.all(Array.from({ length: CLIENTS }, (_, i) => this.#run(new Random(i))));
  }

  /** Each client finishes its session first, or fails if there is no daemon. */
  stop() {
    this.#stopping = true;
    return this.ended;
  }

  async #run(random) {
    while (!this.#stopping) {
      const session = { host: "test", id: `s${this.sessions.length}`, directory: this.#directory };
      const facts = factsOfSession(random);
      this.sessions.push({ session, facts });
      for (const { method, params } of facts) {
        const maySpool = method !== "pins.set" && random.chance(0.5);
        if (maySpool) await this.#report(method, { session, ...params });
        else await this.#insist(method, { session, ...params });
      }
    }
  }

  async #report(method, params) {
    const result = await this.#client.report(method, params);
    this.counts[result ? "answered" : "spooled"] += 1;
  }

  /** The key makes it safe to send a fact again. Where there is none, the call id does. */
  async #insist(method, params) {
    const fact = params.key ? params : { call: randomUUID(), ...params };
    for (let again = false; ; again = true) {
      try {
        const { repeat } = await this.#client.call(method, fact);
        this.counts.answered += 1;
        if (again) this.counts.retried += 1;
        if (repeat) this.counts.storedUnanswered += 1;
        return;
      } catch (error) {
        if (!(error instanceof Unavailable) || this.#stopping) throw error;
        await sleep(5);
      }
    }
  }
}

/** On the clients' own thread, a kill would mostly find the daemon waiting for them. */
const KILLER = `
  require("node:worker_threads").parentPort.on("message", ({ pid, delay }) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    process.kill(pid, "SIGKILL");
  });`;

test(`kill -9, ${KILLS} times under load: no fact is lost or counted twice`, async (t) => {
  const box = new Sandbox(t);
  for (const name of SKILLS) box.skill(name);
  const client = box.newClient({ autostart: false });
  const load = new Load(box.project, client);
  box.atClose(() => load.stop().catch(() => {}));

  const killer = new Worker(KILLER, { eval: true });
  box.atClose(() => killer.terminate());

  async function kill(daemon, delay = 0) {
    killer.postMessage({ pid: daemon.pid, delay });
    assert.deepEqual(await daemon.ended, [null, "SIGKILL"], daemon.output);
  }

  async function startAndServe() {
    const daemon = box.start("reprised");
    // Answers of the last daemon may be on their way still, one to each client.
    const goal = load.counts.answered + CLIENTS + 1;
    const served = eventually(() => load.counts.answered >= goal || daemon.exitCode !== null);
    await Promise.race([served, load.ended]);
    assert.equal(daemon.exitCode, null, daemon.output);
    return daemon;
  }

  const random = new Random("kills");
  for (let kills = 0; kills < KILLS; kills++) {
    const began = performance.now();
    const daemon = await startAndServe();
    const toServe = performance.now() - began;
    await kill(daemon, random.fraction() * 10);
    // Some more, that may come while it recovers the database or applies the spool.
    if (random.chance(0.25)) await kill(box.start("reprised"), (random.fraction() * toServe) / 2);
  }
  const daemon = await startAndServe();
  await load.stop();

  for (const { session, facts } of load.sessions) {
    assert.deepEqual(await storedOf(client, session), expectedOf(facts));
  }
  const { sessions, problems } = await client.call("daemon.info");
  assert.deepEqual([sessions, problems, box.spooled()], [load.sessions.length, [], []]);

  await kill(daemon);
  const checks = ["PRAGMA integrity_check", "PRAGMA foreign_key_check"];
  const checked = await box.run("sqlite3", ["-readonly", join(box.state, "state.db"), ...checks]);
  assert.deepEqual(checked, { code: 0, stdout: "ok\n", stderr: "" });

  t.diagnostic(JSON.stringify(load.counts));
  assert.ok(load.counts.spooled > 0 && load.counts.retried > 0);
});
