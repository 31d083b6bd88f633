// Plays random events, repeats, lost replies and restarts against support/model.js.
// REPRISE_SEEDS=17 plays that seed alone, and REPRISE_SEEDS=100-499 all of those.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createConnection } from "node:net";
import { test } from "node:test";
import { ErrorCode } from "../../client/js/errors.js";
import { spoolFact } from "../../client/js/spool.js";
import { SessionModel } from "../support/model.js";
import { Random, seedsOr } from "../support/random.js";
import { bodyOf, eventually, PATIENCE, Sandbox } from "../support/sandbox.js";

const USUAL_SEEDS = "1-12";
const STEPS = 200;
const SKILLS = ["alpha", "beta", "gamma", "delta", "omega"];
/** Together they pass one of Claude Code's parts, yet none is long enough to be split over two. */
const SKILL_SIZE = 2000;
/** A window of 30,000 tokens gives a budget of 6,000, which holds two of these and not three. */
const HEAVY = { skills: ["heavy-1", "heavy-2", "heavy-3", "heavy-4"], size: 8000, window: 30_000 };
const sizeOf = (name) => (HEAVY.skills.includes(name) ? HEAVY.size : SKILL_SIZE);
const HOSTS = ["opencode", "claude-code", "codex", "gemini-cli", "lectic"];
const SESSIONS = [
  { host: "test", id: "1", superpowers: true },
  { host: "test", id: "2", superpowers: true, parent: "1" },
  { host: "test", id: "small", context_window: HEAVY.window },
  ...HOSTS.map((host) => ({ host, id: "1" })),
];

/** Methods of Game, and how often each is played. */
const MOVES = {
  message: 5,
  load: 5,
  unload: 1,
  usage: 2,
  compacting: 1,
  failed: 1,
  compacted: 3,
  lostHandoff: 1,
  sync: 2,
  confirm: 2,
  pending: 2,
  context: 1,
  pin: 2,
  unpin: 1,
  repeat: 4,
  resend: 1,
  recover: 3,
  audit: 2,
  stop: 1,
};

/** The usual seeds must come upon each of these. */
const CASES = [
  ...["message", "usage", "compacting", "compaction_failed", "compacted"].flatMap((name) =>
    ["with a key", "without a key", "repeated"].map((how) => `session.${name} ${how}`),
  ),
  ...["load", "loaded", "unload"].map((name) => `skills.${name} repeated`),
  ...["session.pending", "session.context", "pins.set", "pins.remove"],
  ...[
    "answered",
    "spooled",
    "unread",
    "hung up",
    "cut off",
    "resent",
    "spooled as a failure",
    "SIGTERM",
    "SIGKILL",
  ],
  ...["retry", "deliver: false", "deliver: false by the spool"].flatMap((how) => [
    `${how} in the same epoch`,
    `${how} in a later epoch`,
  ]),
  ...["key of an earlier epoch", "repeat without a key", "part that leaves some owed"],
  ...["pins", "bootstrap", "catalog", "skill", "notice"].map((kind) => `${kind} injected`),
  ...["sync after a loss", "sync after a compaction", "confirm with a loss", "confirm of all"],
  ...SESSIONS.map(({ host, id }) => `${host}:${id}`),
];

const itemOf = ({ kind, name }) => (kind === "skill" || kind === "pins" ? `${kind}:${name}` : kind);
const skillItems = (names) => [...names].map((name) => `skill:${name}`);
const isPart = ({ params }) => params.part || params.next_part;
const copies = (items, item) => items.filter((each) => each === item).length;
const ruleOf = (name) => `Follow ${name} closely.`;

/** A session's context as its host has it. It judges the two promises without the model's rules. */
class Context {
  #items;
  /** A skill may come once with the epoch's replay, and once more for each load. */
  #skillsDue;
  #texts = new Map();

  constructor(remembered = [], kept = []) {
    this.#skillsDue = skillItems(remembered);
    this.#items = skillItems(kept);
  }

  load(name, byHost) {
    this.#skillsDue.push(`skill:${name}`);
    if (byHost) this.#items.push(`skill:${name}`);
  }

  /** With `isWhole`, the answer is of `session.context`, which also has what came before. */
  inject(injections, isWhole) {
    for (const injection of injections) {
      const { id, kind, name, text } = injection;
      if (isWhole && this.#texts.get(id)?.text === text) continue;
      const item = itemOf(injection);
      const most = { skill: copies(this.#skillsDue, item), notice: Infinity }[kind] ?? 1;
      assert.ok(!this.#texts.has(id) && copies(this.#items, item) < most, `${item} came twice`);
      if (kind === "skill") assert.ok(text.includes(bodyOf(name, sizeOf(name))), `${item} is cut`);
      if (kind === "pins") assert.ok(text.includes(ruleOf(name)), `${item} is cut`);
      this.#texts.set(id, { item, text });
      this.#items.push(item);
    }
  }

  get texts() {
    return [...this.#texts.values()].map(({ text }) => text);
  }

  /** As `session.sync` takes them: skills by their names, and the other items by their kinds. */
  get present() {
    const items = this.#items.filter((item) => item !== "notice");
    return [...new Set(items.map((item) => item.replace(/^skill:|:.*/g, "")))];
  }

  /** The host drops the items that match, so each may come once more. */
  lose(matches) {
    for (const item of new Set(this.#items.filter(matches))) {
      this.#skillsDue = [...this.#skillsDue.filter((each) => each !== item), item];
    }
    this.#items = this.#items.filter((item) => !matches(item));
    for (const [id, { item }] of this.#texts) if (matches(item)) this.#texts.delete(id);
  }

  require(items) {
    for (const item of items) assert.ok(this.#items.includes(item), `${item} was lost`);
  }
}

/** One seed's run. Its choices depend on the seed alone, and never on who wins a race. */
class Game {
  log = [];
  #box;
  #client;
  #random;
  #seen;
  #daemon;
  #chats;
  #projectPins = new Set();
  #ids = 0;

  constructor(box, seed, seen) {
    this.#box = box;
    this.#client = box.newClient({ autostart: false });
    this.#random = new Random(seed);
    this.#seen = seen;
    for (const name of [...SKILLS, ...HEAVY.skills]) box.skill(name, { size: sizeOf(name) });
    box.skill("using-superpowers");
    // The model has no clock, so no attempt may reach its time limit.
    box.settings("compaction.timeout_s = 3600");
    // Few sessions, so that much happens in each.
    this.#chats = [0, 1, 3].map((offset) => {
      const fields = SESSIONS[(seed + offset) % SESSIONS.length];
      return {
        name: `${fields.host}:${fields.id}`,
        session: { ...fields, directory: box.project, listed_skills: [] },
        model: new SessionModel(
          this.#projectPins,
          fields.superpowers && !fields.parent,
          fields.context_window && 2,
        ),
        context: new Context(),
        keyed: [],
        answered: [],
        lost: [],
      };
    });
    for (const { session, model } of this.#chats) {
      const isParent = (it) => it.session.host === session.host && it.session.id === session.parent;
      model.parentsPins = () => this.#chats.find(isParent)?.model.pins ?? [];
    }
  }

  async play() {
    for (let step = 0; step < STEPS; step++) {
      if (this.#random.chance(0.3)) await this.#start();
      await this[this.#random.weighted(MOVES)](this.#random.pick(this.#chats));
    }
    for (const chat of this.#chats) await this.audit(chat);
  }

  message(chat) {
    return this.#event(chat, "session.message");
  }

  load(chat) {
    const name = this.#random.pick(chat.session.context_window ? HEAVY.skills : SKILLS);
    if (this.#random.chance(0.6)) return this.#event(chat, "skills.load", { name });
    // Claude Code would restore by itself a skill that it had not merely read.
    const by_reading = chat.session.host === "claude-code";
    return this.#event(chat, "skills.loaded", { name, by_reading });
  }

  async unload(chat) {
    const name = this.#random.pick([...chat.model.skills]);
    if (name) await this.#event(chat, "skills.unload", { name });
  }

  usage(chat) {
    const auxiliary = this.#random.chance(0.2);
    return this.#event(chat, "session.usage", { ...this.#figures(), auxiliary });
  }

  compacting(chat) {
    return this.#event(chat, "session.compacting");
  }

  /** With a `compaction_key`, the failure overtakes its compaction, which `repeat` may bring. */
  failed(chat) {
    const key = this.#random.chance(0.5) ? this.#id("k") : undefined;
    if (key) chat.keyed.push({ method: "session.compacted", params: { key } });
    return this.#event(chat, "session.compaction_failed", { reason: "x", compaction_key: key });
  }

  compacted(chat) {
    const kept = [...chat.model.skills].filter(() => this.#random.chance(0.2));
    return this.#event(chat, "session.compacted", { kept });
  }

  /** The reply to a hand-off is lost, so the host keeps its context and spools a failure. */
  async lostHandoff(chat) {
    await this.#recoverAll(chat);
    const key = this.#id("k");
    const fact = this.#fact("session.compacted", { key, handoff: "A summary." });
    await this.#sendWithoutReading(chat, fact, "unread");
    this.#spool(chat, fact, "spooled as a failure");
    chat.model.apply(fact.method, fact.params);
    chat.model.apply("session.compaction_failed", { call: this.#id("c"), compaction_key: key });
  }

  /** The host has pruned one of its items, or has compacted without a word, and says what is left. */
  async sync(chat) {
    const { model, context } = chat;
    await this.audit(chat);
    const params = { compaction_key: model.compactionKey, loaded: [...model.skills] };
    if (this.#random.chance(0.3)) {
      this.#seen.add("sync after a compaction");
      const present = model.inContext.filter(() => this.#random.chance(0.2));
      chat.context = new Context(model.skills, present);
      return this.#report(chat, "session.sync", {
        ...params,
        compaction_key: this.#id("k"),
        present,
      });
    }
    this.#seen.add("sync after a loss");
    const lost = this.#random.pick(context.present);
    context.lose((item) => item === `skill:${lost}` || item.split(":")[0] === lost);
    const isUnloaded = (name) =>
      [...SKILLS, ...HEAVY.skills].includes(name) && !model.skills.has(name);
    const present = context.present.filter((name) => !isUnloaded(name));
    return this.#report(chat, "session.sync", { ...params, present });
  }

  /** The transcript shows the replay, perhaps without one of its items. `lost` is for the model. */
  async confirm(chat) {
    const { model, context } = chat;
    await this.#recoverAll(chat);
    const lost = this.#random.chance(0.6) && this.#random.pick(model.confirmable)?.item;
    this.#seen.add(lost ? "confirm with a loss" : "confirm of all");
    context.lose((item) => item === lost);
    const present = context.present.filter((name) => model.skills.has(name));
    return this.#report(chat, "session.confirm", { injected: context.texts, present, lost });
  }

  pending(chat) {
    return this.#report(chat, "session.pending");
  }

  async context(chat) {
    await this.#recoverAll(chat);
    await this.#send(chat, this.#fact("session.context"), "answered");
  }

  pin(chat) {
    return this.#changePins(chat, async (pins, call) => {
      const name = this.#id("pin");
      await call("pins.set", { name, text: ruleOf(name) });
      pins.add(name);
    });
  }

  unpin(chat) {
    return this.#changePins(chat, async (pins, call) => {
      const name = this.#random.pick([...pins]);
      if (pins.delete(name)) await call("pins.remove", { name });
    });
  }

  /** The host sees one of its events again, however old. */
  async repeat(chat) {
    const { method, params, epoch } = this.#random.pick(chat.keyed) ?? {};
    if (!method) return;
    this.#seen.add(`${method} repeated`);
    if (epoch < chat.model.epoch) this.#seen.add("key of an earlier epoch");
    const figures = method === "session.usage" && this.#figures();
    await this.#report(chat, method, { ...params, ...figures });
  }

  /** A call that was answered arrives again. Nobody waits for it, so nothing is injected. */
  async resend(chat) {
    const { fact, answer } = this.#random.pick(chat.answered) ?? {};
    if (!fact) return;
    await this.#start();
    assert.deepEqual(await this.#call(chat, fact, "resent"), answer);
  }

  /** Does one of the things that a client may do after a lost reply. */
  async recover(chat, fact = this.#random.pick(chat.lost)) {
    if (!fact) return;
    chat.lost = chat.lost.filter((other) => other !== fact);
    const how = this.#random.pick(["retry", "deliver: false", "deliver: false by the spool"]);
    if (fact.expected?.items.length > 0) {
      const when = fact.expected.epoch < chat.model.epoch ? "a later" : "the same";
      this.#seen.add(`${how} in ${when} epoch`);
    }
    const undelivered = { ...fact, params: { ...fact.params, deliver: false } };
    if (how === "deliver: false by the spool") {
      this.#spool(chat, fact, how);
      this.#expect(chat, undelivered);
    } else {
      await this.#start();
      await this.#send(chat, how === "retry" ? fact : undelivered, how);
    }
  }

  /** Once every lost reply is made good, one message must complete the context. */
  async audit(chat) {
    const { model, session } = chat;
    await this.#recoverAll(chat);
    await this.#send(chat, this.#fact("session.message"), "audit");
    chat.context.require([...model.basics, ...skillItems(model.inContext)]);

    const state = await this.#client.call("session.get", { session });
    const { context_tokens, input_tokens, output_tokens } = state.usage;
    assert.deepEqual({ context_tokens, input_tokens, output_tokens }, model.usage);
    assert.deepEqual(
      [state.epoch, state.compacting, state.owed, new Set(state.loaded_skills)],
      [model.epoch, model.compacting, 0, new Set(model.inContext)],
    );
  }

  stop() {
    return this.#signal(this.#random.pick(["SIGTERM", "SIGKILL"]));
  }

  async #signal(signal) {
    if (!this.#daemon) return;
    this.#step(signal);
    this.#daemon.kill(signal);
    assert.deepEqual(await this.#daemon.ended, signal === "SIGKILL" ? [null, signal] : [0, null]);
    this.#daemon = undefined;
  }

  async #start() {
    if (this.#daemon) return;
    this.#step("start");
    const daemon = (this.#daemon = this.#box.start("reprised"));
    await eventually(() => daemon.output.includes("listening on"));
  }

  /** Something new has happened in the host. */
  async #event(chat, method, params) {
    const key = this.#random.chance(0.7) ? this.#id("k") : undefined;
    this.#seen.add(`${method} ${key ? "with" : "without"} a key`);
    if (key) chat.keyed.push({ method, params: { ...params, key }, epoch: chat.model.epoch });
    await this.#report(chat, method, { ...params, key });
  }

  /** Tells the daemon, with whatever luck. */
  async #report(chat, method, params) {
    const hasParts = chat.session.host === "claude-code" && /compacted|pending/.test(method);
    const part = hasParts && this.#random.pick([{}, { part: 1 }, { part: 2 }, { next_part: true }]);
    const fact = this.#fact(method, { ...params, ...part });
    if (!this.#daemon) {
      this.#step("spooled", chat, fact);
      await this.#client.report(method, { session: chat.session, ...fact.params });
      this.#expect(chat, { method, params: { ...fact.params, deliver: false } });
      return;
    }
    const luck = this.#random.weighted({ answered: 20, unread: 8, "hung up": 2, "cut off": 1 });
    if (luck === "answered") return this.#send(chat, fact, luck);

    await this.#sendWithoutReading(chat, fact, luck);
    // Other events may come first only if the model can tell what the daemon made of this one.
    if (luck !== "unread" || isPart(fact)) return this.recover(chat, fact);
    chat.lost.push({ ...fact, expected: this.#expect(chat, fact) });
  }

  /** The client leaves once the reply is there, or at once, or the daemon is killed at once. */
  async #sendWithoutReading(chat, fact, luck) {
    this.#step(luck, chat, fact);
    const params = { session: chat.session, ...fact.params };
    const line = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: fact.method, params })}\n`;
    const socket = createConnection(this.#box.paths.socket).on("error", () => {});
    try {
      await new Promise((sent) => socket.write(line, sent));
      if (luck === "cut off") await this.#signal("SIGKILL");
      if (luck === "unread")
        await once(socket, "readable", { signal: AbortSignal.timeout(PATIENCE) });
    } finally {
      socket.destroy();
    }
  }

  /** Injects the answer, and compares it with the model's. */
  async #send(chat, fact, how) {
    const { method, params } = fact;
    const answer = await this.#call(chat, fact, how);
    const { epoch = chat.model.epoch, repeat, injections = [] } = answer;
    const items = injections.map(itemOf);
    this.log.push(`    epoch ${epoch}${repeat ? ", a repeat" : ""}: [${items.join(" ")}]`);
    chat.answered.push({ fact, answer });
    const expected = this.#expect(chat, fact, isPart(fact) ? items : undefined);

    // A late retry gets its first answer, which is for a context that may be gone.
    if (epoch === chat.model.epoch) chat.context.inject(injections, method === "session.context");
    assert.deepEqual([repeat, items.sort()], [expected.repeat, [...expected.items].sort()]);
    if (method !== "session.usage") assert.equal(epoch, expected.epoch);
    if (isPart(fact) && params.deliver !== false && chat.model.owed.length > 0) {
      if (items.length > 0) this.#seen.add("part that leaves some owed");
      else assert.ok(!params.next_part, "no next part came, though something is owed");
    }
    if (repeat && !params.key) this.#seen.add("repeat without a key");
    for (const { kind } of injections) this.#seen.add(`${kind} injected`);
  }

  /** Returns the model's answer, and does to the context what the host does by itself. */
  #expect(chat, { method, params }, part) {
    const isNew = !chat.model.knows(params.call);
    const expected = chat.model.apply(method, params, part);
    if (isNew && !expected.repeat) {
      if (method === "session.compacted")
        chat.context = new Context(chat.model.skills, params.kept);
      if (/^skills\.load/.test(method)) chat.context.load(params.name, method === "skills.loaded");
    }
    return expected;
  }

  /** Calls keep their order only within a session, and a project's pin reaches into all. */
  async #waitForEverySession() {
    for (const { session } of this.#chats) {
      await this.#client.call("session.get", { session }).catch((error) => {
        if (error.code !== ErrorCode.unknownSession) throw error;
      });
    }
  }

  async #changePins(chat, change) {
    await this.#start();
    await this.#waitForEverySession();
    const [pins, scope, how] = this.#random.chance(0.3)
      ? [this.#projectPins, { directory: this.#box.project }, "for the project"]
      : [chat.model.pins, { session: chat.session }, "for the session"];
    await change(pins, (method, params) => {
      this.#step(how, chat, { method, params });
      return this.#client.call(method, { ...scope, ...params });
    });
  }

  async #recoverAll(chat) {
    while (chat.lost.length > 0) await this.recover(chat);
    await this.#start();
  }

  #call(chat, fact, how) {
    this.#step(how, chat, fact);
    return this.#client.call(fact.method, { session: chat.session, ...fact.params });
  }

  #spool(chat, fact, how) {
    this.#step(how, chat, fact);
    spoolFact(this.#box.paths.spool, fact.method, { session: chat.session, ...fact.params });
  }

  #step(how, chat, fact) {
    this.#seen.add(how).add(chat?.name).add(fact?.method);
    this.log.push(
      fact
        ? `${chat.name} ${fact.method} ${JSON.stringify({ ...fact.params, injected: undefined })} ${how}`
        : how,
    );
  }

  #fact(method, params) {
    return { method, params: { ...params, call: this.#id("c") } };
  }

  #id(prefix) {
    return `${prefix}${++this.#ids}`;
  }

  #figures() {
    return { input_tokens: this.#random.below(100_000), output_tokens: this.#random.below(1000) };
  }
}

/** Returns the cases that came up. */
async function playSeeds() {
  const seen = new Set();
  for (const seed of seedsOr(USUAL_SEEDS)) {
    const box = new Sandbox();
    const game = new Game(box, seed, seen);
    try {
      await game.play().finally(() => box.close());
    } catch (cause) {
      const advice = `To play it again: REPRISE_SEEDS=${seed}`;
      throw new Error(["the steps:", ...game.log, cause.message, advice].join("\n"), { cause });
    }
  }
  return seen;
}

test("nothing is injected twice in an epoch, and nothing owed is lost", async () => {
  const seen = await playSeeds();
  const missed = CASES.filter((each) => !seen.has(each));
  if (!process.env.REPRISE_SEEDS) assert.deepEqual(missed, []);
});
