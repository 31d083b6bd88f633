// One daemon for a home, whatever else its callers do not share.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathsFrom } from "../../client/js/index.js";
import { namespaceOf, noNamespace } from "../support/namespace.js";
import { eventually, isAlive, Sandbox } from "../support/sandbox.js";

const skip = noNamespace;
const infoOf = ({ stdout, stderr }) => (assert.equal(stderr, ""), JSON.parse(stdout));

/** Runs `script` with process ids and a runtime folder of its own. */
function sandboxed(box, script) {
  const flags = ["--map-root-user", "--mount", "--pid", "--fork", "--mount-proc"];
  return box.run("unshare", [
    ...flags,
    "sh",
    "-c",
    `mount -t tmpfs none "$XDG_RUNTIME_DIR" && ${script}`,
  ]);
}

test("field report 47: a sandbox that shares only the home is served", { skip }, async (t) => {
  const box = new Sandbox(t);
  const { pid } = await box.client.call("daemon.info");
  assert.equal(infoOf(await sandboxed(box, "reprise call daemon.info")).pid, pid);
  assert.match(
    (await sandboxed(box, "reprise doctor")).stdout,
    /ok +socket +~\/.local\/state\/reprise.sock/,
  );
  assert.deepEqual(box.daemons(), [pid]);
});

test(
  "field report 47: one that cannot reach it kills nothing, and doctor says why",
  { skip },
  async (t) => {
    const box = new Sandbox(t);
    const { pid } = await box.client.call("daemon.info");
    fs.rmSync(box.paths.secondSocket);
    assert.match(
      (await sandboxed(box, "reprise doctor")).stdout,
      /cannot be reached from here[^]*allow the socket/,
    );
    assert.match((await sandboxed(box, "reprised")).stderr, /already running/);
    const event = JSON.stringify({
      session_id: "s1",
      cwd: box.project,
      hook_event_name: "PreCompact",
    });
    await sandboxed(box, `echo '${event}' | reprise-hook claude-code`);
    assert.equal(
      (await box.session("s1", { host: "claude-code" })("session.get")).compacting,
      true,
    );
    assert.deepEqual(box.daemons(), [pid]);
  },
);

test("the number in the lock file is not enough to be signalled", async (t) => {
  const [box, other] = [new Sandbox(t), new Sandbox(t)];
  const [{ pid }, bystander] = await Promise.all(
    [box, other].map((it) => it.client.call("daemon.info")),
  );
  for (const socket of [box.paths.socket, box.paths.secondSocket]) fs.rmSync(socket);
  const record = fs.readFileSync(box.paths.lock, "utf8");
  fs.writeFileSync(box.paths.lock, record.replace(/^\d+/, bystander.pid));
  assert.match((await box.run("reprise", ["stop"])).stderr, /did not stop in time/);
  assert.ok(isAlive(bystander.pid));

  fs.writeFileSync(box.paths.lock, record);
  assert.equal(await box.reprise("stop"), "Stopped the daemon.\n");
  await eventually(() => !isAlive(pid));
});

test("field report 48: a program without the shell's XDG variables has the same daemon", async (t) => {
  const box = new Sandbox(t);
  const moved = {
    XDG_STATE_HOME: join(box.root, "state"),
    XDG_CONFIG_HOME: join(box.root, "config"),
  };
  const info = async (env) => infoOf(await box.run("reprise", ["call", "daemon.info"], { env }));
  box.atClose(() => box.run("reprise", ["stop"], { env: moved }));
  const first = await info(moved);
  assert.equal((await info({ XDG_RUNTIME_DIR: "" })).pid, first.pid);

  await box.run("reprise", ["stop"], { env: moved });
  const second = await info({ XDG_RUNTIME_DIR: "" });
  assert.deepEqual([second.database, second.settings], [first.database, first.settings]);
  assert.equal((await info(moved)).pid, second.pid);
});

test("a trial with another state folder does not take the usual one's place", async (t) => {
  const box = new Sandbox(t);
  await box.reprise("pin", "Never push to main.");
  await box.reprise("stop");
  const env = { XDG_STATE_HOME: join(box.root, "trial") };
  for (const command of ["status", "stop"])
    assert.equal((await box.run("reprise", [command], { env })).code, 0);
  assert.match(await box.reprise("pins"), /Never push to main/);
});

/** Only the real root has other users to give a folder to. */
const canGiveAway = spawnSync("setpriv", ["--reuid=1", "true"]).status === 0;

const UNUSABLE = {
  "a file": (box) => box.write("../file", ""),
  "in a folder where none can be made": () => "/proc/reprise-user",
  "too long for a socket": (box) => join(box.root, "x".repeat(100)),
  ...(canGiveAway && {
    "another user's"(box) {
      fs.mkdirSync(box.env.XDG_RUNTIME_DIR);
      fs.chownSync(box.env.XDG_RUNTIME_DIR, 1, 1);
      return box.env.XDG_RUNTIME_DIR;
    },
  }),
};

for (const [what, make] of Object.entries(UNUSABLE)) {
  test(`field report 87: it works if XDG_RUNTIME_DIR is ${what}`, async (t) => {
    const box = new Sandbox(t);
    const folder = (box.env.XDG_RUNTIME_DIR = make(box));
    const { pid, socket } = await box.newClient().call("daemon.info");
    assert.equal(socket, join(box.root, `reprise-${process.geteuid()}/reprise.sock`));
    assert.equal(infoOf(await box.run("reprise", ["call", "daemon.info"])).pid, pid);
    assert.ok(!fs.existsSync(join(folder, "reprise")));
  });
}

const noShare =
  skip ||
  (spawnSync("sh", ["-c", "command -v bindfs && test -w /dev/fuse -a -f /etc/machine-id"])
    .status !== 0 &&
    "a shared folder needs bindfs, /dev/fuse and /etc/machine-id");

/** A machine that mounts the home of `box`. As with sshfs, its file locks reach no other. */
async function machineSharing(box, name, id = "1d") {
  const inside = await namespaceOf(box, "--uts");
  const [home, runtime] = ["home", "run"].map((folder) => join(box.root, `${name}${id}-${folder}`));
  await inside.shell('mount --bind "$1" /etc/machine-id', box.write(`${home}.id`, `${id}\n`));
  const mount = 'hostname "$1"; mkdir "$3"; bindfs --no-allow-other "$2" "$3"';
  await inside.shell(mount, name, box.home, home);
  const run = (...command) =>
    inside.run("env", `HOME=${home}`, `XDG_RUNTIME_DIR=${runtime}`, ...command);
  box.atClose(async () => {
    await run("reprise", "stop");
    await inside.shell('umount --lazy "$1"', home);
  });
  const database = async () =>
    infoOf(await run("reprise", "call", "daemon.info")).database.replace(home, box.home);
  return { run, database };
}

test("machines that share a home never share a database", { skip: noShare }, async (t) => {
  const box = new Sandbox(t);
  const labels = [["one"], ["its-clone"], ["one", "2d"]];
  const machines = await Promise.all(labels.map((label) => machineSharing(box, ...label)));
  const databases = () => Promise.all(machines.map((it) => it.database()));
  const first = await databases();
  const { database: local } = infoOf(await box.run("reprise", ["call", "daemon.info"]));
  assert.equal(new Set([...first, local]).size, 4);
  assert.ok(first.includes(join(box.state, "state.db")), "the first keeps what was there");

  for (const machine of machines) await machine.run("reprise", "stop");
  assert.deepEqual(await databases(), first);
  assert.equal(join(dirname(pathsFrom(box.env).lock), "state.db"), local);
});

test("a machine that mounts the home leaves its server's state", { skip: noShare }, async (t) => {
  const box = new Sandbox(t);
  await box.reprise("pin", "--global", "Never push to main.");
  const client = await machineSharing(box, "client");
  assert.equal(await client.database(), join(box.state, "machines/client-1d/reprise/state.db"));
  assert.match((await client.run("reprise", "doctor")).stdout, /another machine uses/);
  assert.match(await box.reprise("pins"), /Never push to main/);
});
