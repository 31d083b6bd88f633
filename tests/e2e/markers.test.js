// Plants a marker in every text of every kind of event, and looks for them in all of Reprise's files.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Random, seedsOr } from "../support/random.js";
import { eventually, Sandbox, SOURCE, textOf } from "../support/sandbox.js";

const call = (id, tool, args, result) => [
  { type: "tool_call", id, tool, arguments: args },
  { type: "tool_result", id, text: "", end: "succeeded", ...result },
];

/** Each gives some events, by a function `m` that makes a new marker, and an id of their own. */
const STEPS = [
  (m, id) => [
    { type: "prompt_submitted", id, text: m(), from_hook: true },
    { type: "user_message", id, text: `Work for ${m()}` },
    { type: "mark", id },
  ],
  (m, id) => [
    { type: "user_message", id, text: `Mind ${m()}`, unless_blocked: id, from_hook: true },
    { type: "prompt_accepted", turn: id, from_hook: true },
  ],
  (m, id) => [
    { type: "user_message", id, text: `pin: ${m()} comes first` },
    { type: "user_message", id: `${id}-undo`, text: "unpin: comes first" },
  ],
  (m, id) => [{ type: "user_decision", id, decision: "answer", text: m(), question: `${m()}?` }],
  (m, id) => [
    { type: "tool_call", id, tool: "Bash", arguments: { command: `rm ${m()}` } },
    { type: "user_decision", decision: "refusal", text: m(), call: id },
  ],
  (m) => [{ type: "goal_changed", text: `Reach ${m()}` }],
  (m, id) => [{ type: "plan_approved", id, text: `1. ${m()}` }],
  (m) => [{ type: "model_message", text: `Shall I use ${m()}?` }, { type: "turn_ended" }],
  (m, id) => call(id, "Bash", { command: `make ${m()}` }, { text: `error: ${m()}`, exit: 2 }),
  (m, id) => call(id, "Bash", { command: `curl ${m()}` }, { text: `error: ${m()}`, exit: 7 }),
  (m, id) => call(id, "Bash", { command: "git commit" }, { text: `[main 1234abc] Add ${m()}` }),
  (m, id) => call(id, "Write", { file_path: `${m()}.c`, content: m() }),
  (m, id) => call(id, "Read", { file_path: `${m()}.md` }, { text: m() }),
  (m, id) => call(id, "TodoWrite", { todos: [{ content: m(), status: "pending" }] }),
  (m, id) => [
    ...call(id, "Bash", { command: `serve ${m()}` }, { job: id, end: undefined }),
    { type: "job_changed", job: id, state: "ended", exit: 1, output: `error: ${m()}` },
  ],
  (m) => [{ type: "attachment", text: m(), origin: `cat ${m()}` }],
  (m, id) => [{ type: "instructions", channel: "command", name: id, text: `Deploy to ${m()}.` }],
  (m) => [{ type: "instructions", channel: "command", name: m(), text: "Do it." }],
  (m) => [{ type: "injected", text: m() }],
  (m, id) => [
    { type: "subagent_changed", subagent: { id, state: "ended", title: m(), conclusion: m() } },
  ],
  (m) => [{ type: "todos_changed", todos: [{ content: m(), status: "pending" }] }],
  (m, id) => [{ type: "compaction_began" }, { type: "compaction_failed", id, reason: m() }],
  (m, id) => [
    { type: "usage", id, request: { input_tokens: 9, output_tokens: 1 } },
    { type: "compaction_ended", id, kept: [{ type: "user_message", text: m() }] },
    { type: "summarized", text: `The user wants ${m()}.` },
  ],
  (m) => [{ type: "context_trimmed", kept: [{ type: "user_message", text: m() }] }],
];

/** These have only ids, names of the host's own and figures. */
const TEXTLESS =
  "session_described messages_edited rewound forked resumed call_claimed row_skipped".split(" ");

test("the steps have every kind of event", () => {
  const header = fs.readFileSync(join(SOURCE, "proto/events.hpp"), "utf8");
  const kinds = [...header.matchAll(/ type = "(\w+)"/g)].map(([, kind]) => kind);
  const planted = STEPS.flatMap((step) => step(String, "id")).map(({ type }) => type);
  assert.deepEqual([...new Set([...planted, ...TEXTLESS])].sort(), kinds.sort());
});

/** The markers that begin with `word`, in any file of the sandbox. Its transcripts are empty. */
const markersIn = (box, word) =>
  fs
    .readdirSync(box.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .flatMap((entry) => {
      const file = join(entry.parentPath, entry.name);
      return `${file} ${fs.readFileSync(file, "latin1")}`.match(RegExp(`${word}\\d+`, "gi")) ?? [];
    });

/** A session whose record has each step once, and some again, in an order of the seed's. */
function sessionOf(box, random, id, word, fields) {
  const send = box.session(id, { host: "claude-code", ...fields });
  const transcript = box.write(`../.claude/projects/p/${id}.jsonl`, "");
  let markers = 0;
  let time = Date.now() - 3_600_000;
  const rows = [...STEPS, ...STEPS.filter(() => random.chance(0.5))]
    .map((step) => [random.fraction(), step])
    .sort(([a], [b]) => a - b)
    .map(([, step], index) => step(() => `${word}${++markers}`, `${id}-${index}`))
    .map((events) => events.map((event) => ({ ...event, at: (time += 10) })));
  const report = async (events, take) => {
    const { cursor } = await send("session.cursor");
    const to = { transcript, offset: (cursor?.offset ?? 0) + 1 };
    return send("session.events", { events, from: cursor, to, take });
  };
  return {
    send,
    transcript,
    async work() {
      for (const events of rows) await report(events, random.pick(["nothing", "owed", "context"]));
      await send("pins.set", { text: `${word}0 is my note.`, author: "model" });
      return textOf(await report([{ type: "compaction_ended", id: "last", kept: [] }], "owed"));
    },
    readAgain: () =>
      report(
        rows.flat().filter((it) => !it.from_hook),
        "context",
      ),
  };
}

/** Each gets the session that is to leave no trace. Another one beside it must keep its own. */
const ENDS = {
  async "88: an unsaved run"(box, make) {
    const { send, work } = make({ unsaved: true });
    assert.match(await work(), /globex\d+/);
    await box.session("s2", { host: "claude-code", parent: "s1" })("session.activity", {
      todos: ["globex0"],
    });
    const lost = { session: send.ref, reason: "globex0" };
    await box.killDaemon();
    await box.newClient({ autostart: false }).report("session.compaction_failed", lost);
  },
  async "89: a deletion by the host"(box, make) {
    const { work, transcript } = make();
    await work();
    fs.rmSync(transcript);
    await eventually(async () => !(await box.reprise("status")).includes("globex") && isGone(box));
  },
  async "90: a forget, and a second reading of the record"(box, make) {
    const { work, readAgain } = make();
    await work();
    await box.reprise("forget", "s1");
    assert.deepEqual(markersIn(box, "globex"), []);
    assert.doesNotMatch(textOf(await readAgain()), /globex/);
  },
  async "91: a forget --matching, with a fork and a continuation"(box, make) {
    await make().work();
    const fork = box.session("fork", { host: "claude-code" });
    await fork("session.events", { events: [{ type: "forked", source: "s1" }] });
    await box.reprise("continue", "fork");
    for (const each of [fork, box.session("next")]) {
      await each("session.message");
      assert.match(textOf(await each("session.compacted", { key: "c" })), /globex/);
    }
    await box.reprise("forget", "s1", "--matching", "GLOBEX");
    await fork("session.summary", { text: "The user works for globex0." });
  },
};

function isGone(box) {
  try {
    return markersIn(box, "globex").length === 0;
  } catch {
    return false; // A file went while it was read.
  }
}

for (const [name, end] of Object.entries(ENDS)) {
  test(`field report ${name} leaves no marker in any file`, async (t) => {
    for (const seed of seedsOr(`${randomInt(1e9)}`)) {
      t.diagnostic(`To play it again: REPRISE_SEEDS=${seed}`);
      const box = new Sandbox();
      const random = new Random(seed);
      try {
        const other = sessionOf(box, random, "other", "initech");
        await other.work();
        const kept = textOf(await other.send("session.preview"));
        await end(box, (fields) => sessionOf(box, random, "s1", "globex", fields));
        assert.deepEqual(markersIn(box, "globex"), []);
        assert.ok(new Set(markersIn(box, "initech")).size > 15, "the search finds what is there");
        assert.equal(textOf(await other.send("session.preview")), kept);
      } finally {
        await box.close();
      }
    }
  });
}

test("field report 95: a credential in any kind of event is in no file, and comes back", async (t) => {
  const box = new Sandbox(t);
  const session = sessionOf(box, new Random("95"), "s1", "TOKEN=globex");
  const replay = await session.work();
  assert.match(replay, /Work for TOKEN=globex\d+/);
  // Names and the user's pins are never altered.
  const names = [...replay.matchAll(/<skill name="(TOKEN=globex\d+)"/g)].map(([, name]) => name);
  const stored = box.storedBytes().replace(/TOKEN=globex\d+( comes first|\.c|\.md)/g, "");
  assert.match(stored, /Work for TOKEN=\*\*\*/);
  const inClear = [...stored.matchAll(/TOKEN=globex\d+/g)].map(([text]) => text);
  assert.deepEqual(
    inClear.filter((text) => !names.some((name) => text.startsWith(name))),
    [],
  );
});
