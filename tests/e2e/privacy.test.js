// Who can reach the state, and how it is removed.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Transcript } from "../support/claude-rows.js";
import { hookOf } from "../support/hooks.js";
import { Random } from "../support/random.js";
import { BIN, descriptorsOf, eventually, isPortable, Sandbox, textOf } from "../support/sandbox.js";
import { line, request } from "../support/wire.js";

const DAY = 24 * 60 * 60 * 1000;
const NOBODY = ["--reuid=65534", "--regid=65534", "--clear-groups"];
const skip = process.getuid() !== 0 && "only root can act as another user";

const ids = async (box) =>
  (await box.client.call("session.list", { limit: 1000 })).sessions.map(({ id }) => id).sort();

test("another user can neither read the state nor be served", { skip }, async (t) => {
  const box = new Sandbox(t);
  for (const folder of [box.root, box.home]) fs.chmodSync(folder, 0o755);
  for (const folder of [dirname(box.state), box.env.XDG_RUNTIME_DIR]) {
    fs.mkdirSync(folder, { recursive: true, mode: 0o755 });
  }
  const { pid } = await box.client.call("daemon.info");
  const other = (command, options) => box.run("setpriv", [...NOBODY, ...command], options);
  const stop = () =>
    other(["socat", "-", `UNIX:${box.paths.socket}`], { input: line(request(1, "daemon.stop")) });

  assert.match((await other(["ls", dirname(box.state)])).stdout, /reprise/);
  assert.match((await other(["ls", box.state])).stderr, /Permission denied/);
  assert.match((await stop()).stderr, /Permission denied/);

  // Each of the later defences holds when the folders have been opened by mistake.
  for (const folder of [box.state, dirname(box.paths.socket)]) fs.chmodSync(folder, 0o755);
  for (const name of fs.readdirSync(box.state)) {
    assert.match((await other(["cat", join(box.state, name)])).stderr, /Permission denied/);
  }
  assert.match((await stop()).stderr, /Permission denied/);
  fs.chmodSync(box.paths.socket, 0o666);
  const { stdout, stderr } = await stop();
  assert.deepEqual([stdout, /Permission denied/.test(stderr)], ["", false]);
  assert.equal((await box.client.call("daemon.info")).pid, pid);

  const program = join(box.root, "reprise");
  fs.copyFileSync(join(BIN, "reprise"), program);
  const env = { REPRISE_SOCKET: box.paths.socket };
  assert.match((await other([program], { env })).stderr, /belongs to another user/);
});

/** Puts `mark` in everything that is stored of a session. */
async function fill(box, mark, at, host = "test") {
  const fields = { host, agent: mark, bookmark: { mark }, directory: join(box.project, mark) };
  const session = box.session(mark, fields);
  const call = (method, params) => session(method, { at, key: `${mark}-${method}`, ...params });
  await session("pins.set", { text: `Rule ${mark}.` });
  await call("skills.loaded", { name: mark, path: mark, text: `${mark} `.repeat(300) });
  await call("session.usage", { input_tokens: 1, output_tokens: 1, call: `${mark}-call` });
  await call("session.activity", { files: [mark], todos: [{ content: mark }] });
  await call("session.compaction_failed", { reason: mark });
  await call("session.compacted", { handoff: mark });
}

test("no byte of a forgotten session stays, among many others", async (t) => {
  const box = new Sandbox(t);
  const random = new Random(1);
  const marks = Array.from({ length: 150 }, () => `mark${1e8 + random.below(9e8)}`);
  for (const mark of marks) await fill(box, mark);
  const [forgotten, kept] = [0, 1].map((rest) => marks.filter((_, i) => i % 2 === rest));
  await box.reprise("forget", forgotten[0]);
  for (const mark of forgotten.slice(1)) await box.session(mark)("session.delete");

  assert.deepEqual([...new Set(box.storedBytes().match(/mark\d{9}/g))].sort(), kept.sort());
});

test("in a large database, forget erases at once, and leaves the rewrite to a lull", async (t) => {
  const box = new Sandbox(t);
  for (let i = 0; i < 10; i++) {
    const call = box.session(`s${i % 3}`);
    await call("session.compacted", { key: `c${i}` });
    await call("session.summary", { text: `${i % 3}`.repeat(1_000_000) + i });
  }
  await box.session("s0")("session.delete");
  await box.reprise("forget", "s1");
  const stored = box.storedBytes();
  assert.deepEqual(
    [0, 1, 2].map((it) => stored.includes(`${it}`.repeat(100))),
    [false, false, true],
  );
  assert.ok(stored.length > 10_000_000);
  if (isPortable()) return;
  await eventually(() => /it_value: \((89\d|900),/.test(descriptorsOf(box.daemonPid)));
});

test("the next daemon erases the rest of a session that one had begun to forget", async (t) => {
  const box = new Sandbox(t);
  await fill(box, "mark123456789");
  await box.killDaemon("SIGTERM");
  const hide = "UPDATE sessions SET host = '', id = row";
  assert.equal((await box.run("sqlite3", [join(box.state, "state.db"), hide])).code, 0);
  assert.match(box.storedBytes(), /mark123456789/);
  assert.deepEqual(await ids(box), []);
  await eventually(() => !box.storedBytes().includes("mark123456789"));
});

test("field report 90: after a forget, a session and its fork have only what is new", async (t) => {
  const box = new Sandbox(t);
  const rows = new Transcript(box.write("transcript.jsonl", ""), box.project);
  const hook = hookOf(box, "claude-code", rows.file);
  rows.say("For Globex").shell("make globex", "error: globex", 2).answer();
  await hook("UserPromptSubmit");
  await box.reprise("forget", "s1");
  // Neither does the loss of the database bring it back.
  await box.reprise("stop");
  fs.rmSync(join(box.state, "state.db"));

  const copy = { type: "user_message", text: "For Globex", at: rows.time };
  await box.session("fork", { host: "claude-code" })("session.events", {
    events: [copy, { type: "forked", source: "s1" }],
  });
  await hook("UserPromptSubmit");
  rows.time = Date.now();
  rows.say("Now the docs.").answer();
  await hook("Stop");
  assert.match(await box.reprise("preview", "s1"), /Now the docs/);
  assert.doesNotMatch(box.storedBytes(), /globex/i);
});

test("field report 91: a withdrawn text stays out when the record is read anew", async (t) => {
  const box = new Sandbox(t);
  const rows = new Transcript(box.write("transcript.jsonl", ""), box.project);
  const hook = hookOf(box, "claude-code", rows.file);
  rows.say("For Globex").answer();
  await hook("UserPromptSubmit");
  await box.reprise("forget", "s1", "--matching", "Globex");
  rows.say("Now the docs.").compact("It is for Globex.").answer();
  await hook("Stop");
  assert.match(await box.reprise("preview"), /Now the docs/);
  assert.doesNotMatch(box.storedBytes(), /globex/i);

  await box.reprise("stop");
  fs.rmSync(join(box.state, "state.db"));
  await hook("UserPromptSubmit");
  assert.deepEqual(await ids(box), ["s1"]);
  assert.doesNotMatch(box.storedBytes(), /globex/i);
});

test("field report 89: a transcript that is moved or out of sight is not deleted", async (t) => {
  const box = new Sandbox(t);
  const at = (path) => join(box.home, path);
  const move = (from, to) => {
    fs.mkdirSync(dirname(at(to)), { recursive: true });
    fs.renameSync(at(from), at(to));
  };
  const follow = (host, id, path, exists = true) => {
    if (exists) box.write(at(path), "");
    const to = { transcript: at(path), offset: 1 };
    return box.session(id, { host })("session.events", { events: [{ type: "mark" }], to });
  };
  await follow("codex", "archived", ".codex/sessions/2026/01/01/a.jsonl");
  await follow("codex", "compressed", ".codex/sessions/2026/01/01/b.jsonl");
  await follow("codex", "deleted", ".codex/sessions/2026/01/02/c.jsonl");
  await follow("codex", "in a container", ".codex/sessions/2026/01/01/d.jsonl", false);
  await follow("pi", "unmounted", ".pi/agent/sessions/p/e.jsonl");
  await follow("copilot", "kept", ".copilot/session-state/kept/events.jsonl");
  await follow("copilot", "removed", ".copilot/session-state/removed/events.jsonl");
  await follow("claude-code", "linked", ".claude/projects/p/f.jsonl");
  const earlier = { host: "codex", bookmark: { transcript: at(".codex/sessions/g.jsonl") } };
  await box.session("of an earlier release", earlier)("session.message");
  await box.reprise("stop");

  move(".codex/sessions/2026/01/01/a.jsonl", ".codex/archived_sessions/a.jsonl");
  move(".codex/sessions/2026/01/01/b.jsonl", ".codex/sessions/2026/01/01/b.jsonl.zst");
  move(".pi/agent/sessions", "disk/sessions");
  fs.mkdirSync(at(".pi/agent/sessions"));
  for (const folder of [".codex/sessions/2026/01/02", ".copilot/session-state/removed"])
    fs.rmSync(at(folder), { recursive: true });
  move(".claude/projects/p", "disk/p");
  fs.symlinkSync(at("not-mounted/p"), at(".claude/projects/p"));

  await eventually(async () => !(await ids(box)).includes("deleted"));
  assert.deepEqual(await ids(box), [
    ...["archived", "compressed", "in a container", "kept", "linked"],
    ...["of an earlier release", "unmounted"],
  ]);
});

test("an unsaved session has the project's pins, and is listed, continued and forgotten", async (t) => {
  const box = new Sandbox(t);
  await box.reprise("pin", "Never push to main.");
  await box.session("saved")("session.message", { words: "Mend the parser." });
  const call = box.session("s1", { unsaved: true });
  await call("session.forked", { source: "saved" });
  await call("session.message", { words: "pin: Mind Globex." });
  await call("session.usage", { input_tokens: 7, output_tokens: 0 });
  const replay = textOf(await call("session.compacted"));
  assert.match(replay, /Never push to main[^]*Mind Globex[^]*Mend the parser/);
  assert.deepEqual(await ids(box), ["s1", "saved"]);
  assert.match(await box.reprise("history", "s1"), /restored/);
  assert.equal((await box.client.call("usage.totals")).periods.at(-1).totals.input_tokens, 7);
  assert.doesNotMatch(box.storedBytes(), /Globex/);

  await box.reprise("continue", "s1");
  assert.match(textOf(await box.session("next")("session.message")), /Mind Globex/);
  await box.reprise("forget", "s1");
  assert.deepEqual(await ids(box), ["next", "saved"]);
});

test("field report 53: a start with the clock a year ahead deletes nothing", async (t) => {
  const box = new Sandbox(t);
  await box.session()("session.message");
  await box.killDaemon("SIGTERM");
  const back = (column) => `${column} - ${365 * DAY}`;
  const travel = `UPDATE sessions SET updated = ${back("updated")};
    UPDATE totals SET days = json_array(${back("(days ->> 0)")})`;
  assert.equal((await box.run("sqlite3", [join(box.state, "state.db"), travel])).code, 0);
  for (let start = 0; start < 3; start++) {
    await box.session("new")("session.message");
    await box.killDaemon("SIGTERM");
  }
  assert.deepEqual(await ids(box), ["new", "s1"]);
});

test("idle sessions expire by their host's setting, and a project's pins never do", async (t) => {
  const box = new Sandbox(t);
  box.settings("[hosts.codex.retention]\nidle_days = 10");
  const age = async (id, days, host = "test") => {
    const call = box.session(id, { host });
    await call("session.compacted", { at: Date.now() - days * DAY, handoff: `Of ${id}.` });
  };
  await box.reprise("pin", "Never push to main.");
  await age("recent", 89);
  await age("recent-codex", 9, "codex");
  await age("idle-codex", 11, "codex");
  // Too many for one step of a run.
  for (let i = 0; i < 60; i++) await age(`idle-${i}`, 91);
  assert.match(box.storedBytes(), /Of idle-59/);

  await box.reprise("stop");
  await eventually(async () => (await ids(box)).length === 2);
  assert.deepEqual(await ids(box), ["recent", "recent-codex"]);
  assert.equal((await box.client.call("daemon.info")).sessions, 2);
  await eventually(() => !/idle-/.test(box.storedBytes()));

  box.settings("retention.idle_days = 1");
  await box.reprise("stop");
  assert.deepEqual(await ids(box), []);
  assert.match(await box.reprise("pins"), /Never push to main/);
});

test("nothing expires while the settings cannot be read", async (t) => {
  const box = new Sandbox(t);
  box.settings("retention.idle_days = 1000\nmisspelt = true");
  await box.session()("session.message", { at: Date.now() - 100 * DAY });
  await box.reprise("stop");
  assert.deepEqual(await ids(box), ["s1"]);
});

test("the only timer of an idle daemon is tomorrow's retention run", async (t) => {
  if (isPortable()) return t.skip("the kernel does not show this build's timers");
  const box = new Sandbox(t);
  await box.session()("session.message");
  const timers = descriptorsOf(box.daemonPid).matchAll(/it_value: \((?!0, 0\))(\d+)/g);
  const hours = [...timers].map(([, seconds]) => Math.round(seconds / 3600));
  assert.deepEqual(hours, [24]);
});
