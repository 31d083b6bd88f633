import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { eventually, isAlive, modeOf, Sandbox } from "../support/sandbox.js";

/** Half are processes of the C++ client. The callers have three runtime folders between them. */
async function race(box) {
  const infos = await Promise.all(
    Array.from({ length: 50 }, async (_, index) => {
      const env = {
        ...box.env,
        XDG_RUNTIME_DIR: box.env.XDG_RUNTIME_DIR + ["", "/a", "/b"][index % 3],
      };
      if (index % 2) return box.newClient({ env }).call("daemon.info");
      const { stdout, stderr } = await box.run("reprise", ["call", "daemon.info"], { env });
      assert.equal(stderr, "");
      return JSON.parse(stdout);
    }),
  );
  assert.deepEqual([...new Set(infos.map(({ pid }) => pid))], [box.daemonPid]);
  await eventually(() => box.daemons().length === 1);
  assert.deepEqual(box.daemons(), [infos[0].pid]);
}

const UPSETS = {
  "a clean stop": (box) => box.reprise("stop"),
  "a kill that leaves a stale socket": (box) => box.killDaemon(),
  "the runtime folder's removal": (box) => fs.rmSync(box.env.XDG_RUNTIME_DIR, { recursive: true }),
};

for (const [name, upset] of Object.entries(UPSETS)) {
  test(`after ${name}, 50 racing clients get one daemon with the same state`, async (t) => {
    const box = new Sandbox(t);
    await box.session()("session.usage", { input_tokens: 7, output_tokens: 0 });
    await upset(box);
    await race(box);
    assert.equal((await box.session()("session.get")).usage.input_tokens, 7);
  });
}

test("a daemon whose state folder is removed gives way to one that can store", async (t) => {
  const box = new Sandbox(t);
  await box.session("earlier")("session.message");
  fs.rmSync(box.state, { recursive: true });
  const earlier = box.daemons();
  await box.session("later")("session.message");
  await eventually(() => !earlier.some(isAlive));
  assert.ok(fs.existsSync(box.paths.socket));
  await box.killDaemon();
  const { sessions } = await box.client.call("session.list");
  assert.deepEqual(
    sessions.map(({ id }) => id),
    ["later"],
  );
});

test("stop also ends a daemon whose socket is gone", async (t) => {
  const box = new Sandbox(t);
  const { pid } = await box.client.call("daemon.info");
  fs.rmSync(box.paths.socket);
  assert.equal(await box.reprise("stop"), "Stopped the daemon.\n");
  await eventually(() => !isAlive(pid));
});

test("the first client starts the one daemon, with private files", async (t) => {
  const box = new Sandbox(t);
  await box.client.call("daemon.info");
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

test("settings apply at once, and a file that cannot be parsed leaves the last ones", async (t) => {
  const box = new Sandbox(t);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const limit = async () => (await box.session()("session.usage", usage)).limit;
  assert.equal(await limit(), 200_000);
  const file = box.settings("\ufeff[compaction]\r\nlimit_tokens = 5000\r\n");
  assert.equal(await limit(), 5000);

  box.settings("[compaction\nlimit_tokens = 7\n");
  assert.equal(await limit(), 5000);
  box.settings("[replay]\nbudget_tokens = 1\n[compaction]\nlimit_token = 7\n");
  assert.equal(await limit(), 200_000);
  assert.match(await box.reprise(), /config\.toml:4: unknown key "limit_token" \(did you mean/);
  fs.rmSync(file);
  assert.equal(await limit(), 200_000);
  assert.doesNotMatch(await box.reprise(), /Problems/);
});
