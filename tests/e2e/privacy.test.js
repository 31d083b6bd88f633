// Who can reach the state, and how it is removed.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Random } from "../support/random.js";
import { BIN, descriptorsOf, eventually, isPortable, Sandbox } from "../support/sandbox.js";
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
