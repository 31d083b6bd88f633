import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, eventually, isAlive, Sandbox } from "../support/sandbox.js";

/** Holds the socket as systemd would, and becomes `command` at the first connection. */
async function activate(box, command, env = {}) {
  const passed = Object.entries({ ...box.env, ...env }).map(
    ([key, value]) => `--setenv=${key}=${value}`,
  );
  const child = box.start("systemd-socket-activate", [
    "--listen",
    box.paths.socket,
    ...passed,
    ...command,
  ]);
  await eventually(() => child.output.includes("Listening on"));
  return child;
}

test("the installed units pass systemd-analyze verify", async (t) => {
  const box = new Sandbox(t);
  const prefix = join(box.root, "my 100%h prefix");
  box.env.MANPATH = join(prefix, "share/man");
  assert.equal((await box.run("cmake", ["--install", BUILD, "--prefix", prefix])).code, 0);
  const units = ["service", "socket"].map((kind) =>
    join(prefix, `share/systemd/user/reprise.${kind}`),
  );
  const verify = () =>
    box.run("systemd-analyze", ["--user", "verify", "--recursive-errors=no", ...units]);
  box.write(join(box.env.XDG_RUNTIME_DIR, "made"), "");
  assert.deepEqual(await verify(), { code: 0, stdout: "", stderr: "" });

  const service = readFileSync(units[0], "utf8");
  assert.ok(service.includes(`ExecStart="${prefix.replace("%", "%%")}/bin/reprised"`));
  box.write(units[0], service.replace("NoNewPrivileges", "NoNewPriviliges"));
  assert.notEqual((await verify()).code, 0, "verify would not notice a misspelt key");
});

test("socket activation, readiness and a clean stop", async (t) => {
  const box = new Sandbox(t, { REPRISE_AUTOSTART: "0" });
  const notices = join(box.root, "notify");
  const receiver = box.start("socat", ["-u", `UNIX-RECV:${notices}`, "-"]);
  await eventually(() => existsSync(notices));
  const daemon = await activate(box, ["reprised"], { NOTIFY_SOCKET: notices });

  assert.equal((await box.client.call("daemon.info")).pid, daemon.pid);
  await eventually(() => receiver.output === "READY=1");
  daemon.kill("SIGTERM");
  assert.deepEqual(await daemon.ended, [0, null]);
  await eventually(() => receiver.output === "READY=1STOPPING=1");
  assert.ok(existsSync(box.paths.socket), "the socket is systemd's to remove");
});

test("systemd's daemon takes over from one that a client started", async (t) => {
  const box = new Sandbox(t);
  await box.session()("session.message");
  const earlier = box.daemonPid;
  const daemon = await activate(box, ["reprised"]);
  assert.equal((await box.session()("session.get")).setup_complete, true);
  assert.equal(box.daemonPid, daemon.pid);
  await eventually(() => !isAlive(earlier));
  assert.equal((await box.client.call("daemon.info")).pid, daemon.pid);
});
