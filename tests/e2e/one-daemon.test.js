// One daemon for a home, whatever else its callers do not share.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { noNamespace } from "../support/namespace.js";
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
