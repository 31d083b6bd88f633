// Records what this build answers and stores: node tests/releases/record.js PROTOCOL FORMAT
// A recording that exists belongs to a release, and is left as it is.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { line, request } from "../support/wire.js";
import { fileOf, send, stage } from "./exchange.js";

const directory = "$ROOT/home/project";
const ref = (id, host = "editor") => ({ session: { host, id } });
const [main, child, hooked] = [ref("main"), ref("main/1"), ref("hooked", "claude-code")];
const first = ({ session }, fields) => ({ session: { ...session, directory, ...fields } });
const usage = (input_tokens, key) => ({ ...main, input_tokens, output_tokens: 10, key });

const [worker, copy, heir] = [ref("worker"), ref("copy"), ref("heir", "other")];
const deploy = `${directory}/.agents/skills/deploy/SKILL.md`;
const counted = (key) => ({
  key,
  model: "m",
  input_tokens: 900,
  output_tokens: 10,
  cached_tokens: 5,
});

/** Observed loads, the thread of the work, and its continuation. */
const THREAD = [
  ["settings.client", { host: "editor", directory }],
  ["pins.set", { directory, global: true, name: "everywhere", text: "GLOBAL_RULE" }],
  [
    "session.message",
    {
      ...first(worker, { recall_tool: "recall", compacts_at: 80_000 }),
      words: { text: "OPENING_REQUEST", id: "w1", at: 1000 },
    },
  ],
  [
    "skills.observed",
    { ...worker, given: [{ seen_as: "skill", path: deploy, text: "OBSERVED_BODY", at: 1100 }] },
  ],
  [
    "session.activity",
    {
      ...worker,
      words: [
        { text: "pin: SESSION_RULE", id: "w2", at: 1200 },
        { text: "WITHDRAWN_WORDS", id: "w3", at: 1300 },
        { text: "UNDONE_WORDS", id: "w4", at: 1400 },
      ],
      commands: [
        { command: "make", failed: true, exit: 2, error: "error: BUILD_ERROR" },
        { command: "serve RUNNING_JOB", job: "j1" },
      ],
      subagents: [{ id: "a1", state: "ended", title: "Look", conclusion: "ITS_CONCLUSION" }],
      turn_ended: 1500,
    },
  ],
  ["session.rewound", { ...worker, after: 1350, until: 1450 }],
  ["session.withdraw", { ...worker, matching: "withdrawn" }],
  ["session.words", worker],
  ["session.hold", { ...worker, pins: [1], block: false }],
  ["session.requests", { ...worker, requests: [counted("r1"), counted("r2")] }],
  ["session.claim", { ...worker, claim: "call", key: "t1" }],
  ["session.claimant", { claim: "call", directory }],
  ["compaction.guidance", worker],
  ["session.compacted", { ...worker, key: "k1" }],
  ["session.forked", { ...first(copy), source: "worker" }],
  ["continuation.preview", worker],
  ["continuation.offer", { ...worker, to: "nobody" }],
  ["continuation.list"],
  ["continuation.cancel", { directory }],
  ["continuation.offer", worker],
  ["session.message", first(heir)],
  ["session.history", heir],
  ["usage.totals", { since: 4e12 }],
];

const followed = ref("followed", "claude-code");
const call = (id, command) => ({ type: "tool_call", id, tool: "Bash", arguments: { command } });

/** A session whose record is followed. It ends with a call that has no result yet. */
const RECORD = [
  ["session.cursor", followed],
  [
    "session.events",
    {
      ...first(followed),
      events: [
        { type: "user_message", id: "u1", text: "RECORDED_REQUEST" },
        call("c1", "make test"),
        { type: "tool_result", id: "c1", text: "error: RECORDED_ERROR", exit: 2 },
        { type: "mark", id: "m1" },
        { type: "user_message", id: "u2", text: "LATER_UNDONE" },
        call("c2", "make lint"),
      ],
      to: { offset: 1 },
    },
  ],
  ["session.events", { ...followed, events: [], to: { offset: 2 } }],
];

const SESSION = [
  ["daemon.info"],
  ["events.subscribe"],
  ["skills.list", { directory }],
  ["skills.match", { directory, text: "deploy the service to kubernetes" }],
  ["skills.get", { directory, name: "deploy" }],
  ["skills.read", { directory, name: "deploy", file: "notes.md" }],
  ["pins.set", { directory, name: "rule", text: "PROJECT_RULE" }],
  ["pins.set", { directory, name: "spare", text: "SPARE_RULE" }],
  ["pins.remove", { directory, name: "spare" }],
  [
    "session.message",
    { ...first(main, { model: { id: "m" }, agent: "build", context_window: 100_000 }), key: "m1" },
  ],
  ["session.message", { ...main, key: "m1" }],
  ["pins.set", { ...main, file: "PLAN.md" }],
  ["pins.set", { ...main, name: "note", text: "MODEL_NOTE", author: "model" }],
  ["pins.list", main],
  ["skills.load", { ...main, name: "deploy", call: "c1" }],
  ["skills.load", { ...main, name: "deploy", call: "c1" }],
  ["skills.loaded", { ...main, name: "review" }],
  ["skills.load", { ...main, name: "once" }],
  ["skills.load", { ...main, name: "deploi" }],
  ["session.activity", { ...main, todos: [{ content: "OPEN_TODO" }], files: ["EDITED_FILE"] }],
  ["session.usage", { ...usage(500, "u1"), cached_tokens: 400 }],
  ["session.usage", usage(600, "u1")],
  ["session.usage", { ...usage(90_000, "u2"), more_work: true }],
  ["compaction.summarizer"],
  ["session.compaction_failed", { ...main, reason: "FAILURE_REASON" }],
  ["session.preview", main],
  ["session.compacting", main],
  ["session.compacted", { ...main, handoff: " " }],
  ["session.compacted", { ...main, key: "k1", kept: ["review"], call: "c2" }],
  ["session.compacted", { ...main, key: "k1", call: "c2", deliver: false }],
  ["session.pending", main],
  ["session.summary", { ...main, text: "HOST_SUMMARY" }],
  ["session.usage", usage(2000, "u3")],
  ["session.context", main],
  ["session.resumed", main],
  ["skills.unload", { ...main, name: "review" }],
  ["session.compacted", { ...main, key: "k2", handoff: "HANDOFF_TEXT", deliver: false }],
  ["session.message", first(child, { parent: "main" })],
  [
    "session.sync",
    { ...first(hooked, { bookmark: { offset: 7 } }), loaded: ["deploy"], present: [] },
  ],
  ["session.compacted", { ...hooked, key: "k1", part: 1 }],
  ["session.confirm", { ...hooked, injected: [], present: [] }],
  ["session.message", first(ref("gone"))],
  ["session.delete", ref("gone")],
  ["session.get", ref("gone")],
  ["session.off", ref("away")],
  ["session.gaps", { sessions: [ref("away").session, worker.session] }],
  ["session.get", {}],
  ["no.such"],
  ["session.get", main],
  ["session.list", { limit: 2 }],
  ["session.history", main],
  ["session.timeline", main],
  ...THREAD,
  ...RECORD,
  ["daemon.stop"],
];

/** Asked of the database that SESSION leaves, once its files are gone. */
const LATER = (project) => [
  ["session.list"],
  ...[main, hooked].flatMap((params) =>
    ["session.history", "session.timeline", "pins.list"].map((method) => [method, params]),
  ),
  ["pins.list", { directory: project }],
  ["session.message", { ...ref("gone"), at: 1 }],
  ["session.compacted", { ...main, key: "k1" }],
  ["session.usage", usage(700, "u1")],
  ["session.compaction_failed", { ...main, reason: "LATE_FAILURE", compaction_key: "k2" }],
  ["session.context", main],
  ["session.pending", hooked],
  ["session.compacted", { ...main, key: "k3" }],
  ["session.get", main],
  ["session.delete", main],
  ["session.words", worker],
  ...[worker, copy, heir].map((params) => ["session.compacted", { ...params, key: "k2" }]),
  [
    "session.events",
    {
      ...followed,
      events: [
        { type: "tool_result", id: "c2", text: "error: UNDONE_ERROR", exit: 1 },
        { type: "rewound", to: "m1" },
        { type: "compaction_ended", id: "k1", kept: [] },
      ],
      from: { offset: 1 },
      to: { offset: 2 },
      take: "owed",
    },
  ],
];

function save(name, bytes) {
  if (!existsSync(fileOf(name))) writeFileSync(fileOf(name), bytes);
}

async function record(box, calls) {
  let recording = "";
  for (const [index, [method, params]] of calls.entries()) {
    const sent = request(index, method, params);
    recording += line({ request: sent, reply: await send(box, sent) });
  }
  return recording;
}

const [protocol, format] = process.argv.slice(2);
if (!format) throw new Error("usage: record.js PROTOCOL FORMAT, such as 1 2");
const earlier = await stage();
const { version } = await earlier.client.call("daemon.info");
save(`protocol-${protocol}-at-${version}.jsonl`, await record(earlier, SESSION));
await earlier.reprise("stop");
await earlier.run("sqlite3", [join(earlier.state, "state.db"), "PRAGMA wal_checkpoint"]);
save(`format-${format}.db`, readFileSync(join(earlier.state, "state.db")));
await earlier.close();

const later = await stage(undefined, `format-${format}.db`);
save(`format-${format}.jsonl`, await record(later, LATER(earlier.project)));
await later.close();
