import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Unavailable } from "../../client/js/index.js";
import { eventually, labels, Sandbox } from "../support/sandbox.js";

const modeOf = (path) => fs.statSync(path).mode & 0o777;

test("clients that race to start the daemon get one, with private files", async (t) => {
  const box = new Sandbox(t);
  const infos = await Promise.all(
    Array.from({ length: 8 }, () => box.newClient().call("daemon.info")),
  );
  assert.deepEqual([...new Set(infos.map(({ pid }) => pid))], [box.daemonPid]);
  const paths = [
    dirname(box.paths.socket),
    box.state,
    box.paths.socket,
    join(box.state, "state.db"),
  ];
  assert.deepEqual(paths.map(modeOf), [0o700, 0o700, 0o600, 0o600]);

  const second = await box.run("reprised");
  assert.equal(second.code, 1);
  assert.match(second.stderr, new RegExp(`already running .*pid ${box.daemonPid}`));
});

test("callers with another runtime folder, or none, reach the same daemon", async (t) => {
  const box = new Sandbox(t, { XDG_RUNTIME_DIR: "" });
  const { pid, socket } = await box.client.call("daemon.info");
  assert.equal(socket, join(box.root, `reprise-${process.geteuid()}/reprise.sock`));
  const env = { ...box.env, XDG_RUNTIME_DIR: join(box.root, "other") };
  assert.equal((await box.newClient({ env }).call("daemon.info")).pid, pid);
  assert.equal(
    JSON.parse((await box.run("reprise", ["call", "daemon.info"], { env })).stdout).pid,
    pid,
  );
});

test("SIGTERM stops it cleanly", async (t) => {
  const box = new Sandbox(t);
  const daemon = box.start("reprised");
  await eventually(() => daemon.output.includes("listening on"));
  await box.session()("session.message");
  daemon.kill("SIGTERM");
  assert.deepEqual(await daemon.ended, [0, null]);
  assert.deepEqual(fs.readdirSync(dirname(box.paths.socket)), []);
  assert.equal((await box.session()("session.get")).setup_complete, true);
});

test("it will not use a bad place for its socket", async (t) => {
  const box = new Sandbox(t);
  const refusal = async (env) => (await box.run("reprised", [], { env })).stderr;
  const file = box.write("notes.txt", "Mine.");
  assert.match(await refusal({ REPRISE_SOCKET: file }), /exists and is not a socket/);
  assert.equal(fs.readFileSync(file, "utf8"), "Mine.");
  assert.match(
    await refusal({ REPRISE_SOCKET: join(box.root, "x".repeat(120)) }),
    /at most 107 bytes/,
  );
  fs.mkdirSync(box.env.XDG_RUNTIME_DIR);
  fs.symlinkSync(box.project, dirname(box.paths.socket));
  assert.match(await refusal({}), /not a symlink/);
});

test("a database from a newer version is refused untouched", async (t) => {
  const box = new Sandbox(t);
  await box.session()("session.message");
  await box.reprise("stop");
  const file = join(box.state, "state.db");
  await box.run("sqlite3", [file, "PRAGMA user_version = 99"]);
  const bytes = fs.readFileSync(file);
  assert.match((await box.run("reprised")).stderr, /written by a newer Reprise \(format 99/);
  await assert.rejects(box.client.call("daemon.info"), Unavailable);
  assert.deepEqual(fs.readFileSync(file), bytes);
});

test("a damaged database is moved aside, and status says so", async (t) => {
  const box = new Sandbox(t);
  const garbage = "not a database ".repeat(500);
  box.write(join(box.state, "state.db"), garbage);
  assert.match(await box.reprise("status"), /state\.db\.damaged-\d+: this database was damaged/);
  const [{ path }] = (await box.client.call("daemon.info")).problems;
  assert.equal(fs.readFileSync(path, "utf8"), garbage);
});

test("settings apply at once, and a bad edit leaves the last good ones", async (t) => {
  const box = new Sandbox(t);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const limit = async () => (await box.session()("session.usage", usage)).limit;
  assert.equal(await limit(), 200_000);
  const file = box.settings("\ufeff[compaction]\r\nlimit_tokens = 5000\r\n");
  assert.equal(await limit(), 5000);

  box.settings("[replay]\nbudget_tokens = 1\n[compaction]\nlimit_token = 7\n");
  assert.equal(await limit(), 5000);
  assert.match(await box.reprise(), /config\.toml:4: unknown key "limit_token" \(did you mean/);
  fs.rmSync(file);
  assert.equal(await limit(), 200_000);
  assert.doesNotMatch(await box.reprise(), /Problems/);
});

test("field report 20: spooled facts arrive in order, and their payload at the next chance", async (t) => {
  const box = new Sandbox(t);
  box.skill("alpha");
  const call = box.session();
  const offline = box.newClient({ autostart: false });
  const facts = [
    ["session.message", { text: "a secret prompt" }],
    ["skills.loaded", { name: "alpha" }],
    ["skills.loaded", { name: "since-removed" }],
    ["session.usage", { input_tokens: 90, output_tokens: 1 }],
    ["session.compacted", { at: 1_000_000 }],
  ];
  for (const [method, params] of facts) {
    assert.equal(await offline.report(method, { session: call.ref, ...params }), undefined);
  }
  const files = box.spooled().map((name) => join(box.paths.spool, name));
  assert.deepEqual(files.map(modeOf), Array(5).fill(0o600));
  assert.doesNotMatch(fs.readFileSync(files[0], "utf8"), /secret/);
  const down = await box.run("reprise", [], { env: { REPRISE_AUTOSTART: "0" } });
  assert.match(down.stderr, /no daemon is running .*5 events spooled/);

  box.write(join(box.paths.spool, "0.json"), '{"method": "daemon.stop"}');
  assert.deepEqual(labels((await call("session.pending")).injections), ["catalog", "skill:alpha"]);
  const [{ time, tokens_before }] = (await call("session.history")).compactions;
  assert.deepEqual([time, tokens_before], [1_000_000, 91]);
  assert.deepEqual(box.spooled(), ["0.rejected"]);
  assert.match(await box.reprise(), /0\.rejected: this spooled event could not be applied/);
});
