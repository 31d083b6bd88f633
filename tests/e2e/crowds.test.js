// Many connections, few descriptors or watches, and skill folders that could stall the daemon.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { namespaceOf, noNamespace } from "../support/namespace.js";
import { descriptorsOf, eventually, isSanitized, labels, Sandbox } from "../support/sandbox.js";
import { connect, line, request } from "../support/wire.js";

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));
const names = async (box) => (await box.listSkills()).skills.map(({ name }) => name);

test("of 500 connections, those that stall or never read disturb none of the rest", async (t) => {
  const box = new Sandbox(t);
  const call = box.session();
  await call("session.message");
  const sockets = await times(500, () => connect(box));
  const [stalled, deaf, served] = [[0, 50], [50, 100], [100]].map((it) => sockets.slice(...it));
  for (const socket of stalled) socket.write('{"jsonrpc": "2.0", "id": 1, "met');
  for (const socket of deaf) socket.pause().write(line(request(1)).repeat(2000));

  const usage = { session: call.ref, input_tokens: 3, output_tokens: 1 };
  const answer = async (socket, text) =>
    JSON.parse(await (socket.write(text), once(socket, "data")));
  await times(400, (i) => answer(served[i], line(request(i, "session.usage", usage))));
  assert.equal((await call("session.get")).usage.input_tokens, 1200);
  assert.equal((await answer(stalled[0], 'hod": "daemon.info"}\n')).result.pid, box.daemonPid);
});

test("when descriptors run out, quiet connections give way, and skills are still read", async (t) => {
  const box = new Sandbox(t, { REPRISE_AUTOSTART: "0" });
  box.skill("alpha");
  const daemon = box.start("prlimit", ["--nofile=64", "reprised"]);
  await eventually(() => daemon.output.includes("listening on"));
  const quiet = await times(200, () => connect(box));
  for (const socket of quiet) socket.resume().write("{");

  assert.deepEqual(labels((await box.session()("skills.load", { name: "alpha" })).injections), [
    "skill:alpha",
  ]);
  await eventually(() => quiet.filter((socket) => socket.closed).length > 150);
  assert.equal((await box.client.call("daemon.info")).pid, daemon.pid);
});

// UBSan opens a pipe to check an object's type. If it cannot, it reports a sound object and aborts.
const skip = isSanitized() && "UBSan cannot run without descriptors; the plain build runs this";

test("with no descriptor at all, a client waits until there is one", { skip }, async (t) => {
  const box = new Sandbox(t);
  const { pid } = await box.client.call("daemon.info");
  const limit = async (soft) =>
    assert.equal((await box.run("prlimit", ["--pid", `${pid}`, `--nofile=${soft}:`])).code, 0);
  await limit(3);
  const socket = await connect(box);
  socket.write(line(request(1)));
  await assert.rejects(box.client.call("daemon.info", {}, { timeout: 200 }), /in time/);
  await limit(256);
  assert.equal(JSON.parse(await once(socket, "data")).result.pid, pid);
});

for (const [limit, most] of [
  ["watches", 20],
  ["instances", 0],
]) {
  test(`past the limit of inotify ${limit}, changes are seen`, { skip: noNamespace }, async (t) => {
    const box = new Sandbox(t, { REPRISE_AUTOSTART: "0" });
    for (let i = 0; i < 30; i++) box.skill(`skill-${i}`);
    const inside = await namespaceOf(box);
    await inside.shell(`echo ${most} > /proc/sys/user/max_inotify_${limit}`);
    await inside.run("env", "REPRISE_AUTOSTART=1", "reprise", "skills");
    assert.ok((descriptorsOf(box.daemonPid).match(/^inotify wd/gm) ?? []).length <= most);

    box.skill("skill-9", { name: "renamed" });
    box.skill("added");
    box.settings('skills.exclude = ["skill-*"]');
    assert.deepEqual(await names(box), ["added", "renamed"]);
    const call = box.session();
    const params = { session: call.ref };
    box.write(
      join(box.paths.spool, "1.json"),
      JSON.stringify({ method: "session.compacted", params }),
    );
    assert.equal((await call("session.get")).epoch, 1);
  });
}

test("a FIFO or a device is never opened, wherever it stands", async (t) => {
  const box = new Sandbox(t);
  box.skill("real");
  const root = join(box.project, ".agents/skills");
  for (const folder of ["fifo", "device", "../../.claude"]) fs.mkdirSync(join(root, folder));
  const fifos = ["fifo/SKILL.md", "real/pipe", "loose", "../../.claude/skills"];
  assert.equal((await box.run("mkfifo", fifos, { cwd: root })).code, 0);
  for (const link of ["device/SKILL.md", "real/zero"])
    fs.symlinkSync("/dev/zero", join(root, link));

  const { skills, problems } = await box.listSkills();
  assert.deepEqual(
    [skills.map(({ name }) => name), problems.map(({ reason }) => reason)],
    [["real"], ["not a regular file", "not a regular file"]],
  );
  const place = { directory: box.project, name: "real" };
  assert.deepEqual((await box.client.call("skills.get", place)).files, []);
  const read = (file) => box.client.call("skills.read", { ...place, file });
  await assert.rejects(read("pipe"), /not a regular file/);
  await assert.rejects(read("zero"), /outside the skill's folder/);
  const pin = box.client.call("pins.set", { directory: root, file: "loose" });
  await assert.rejects(pin, /not a regular file/);
});

test("an enormous tree is searched only so far, and hides no skill beside it", async (t) => {
  const box = new Sandbox(t);
  for (const name of ["a-first", "huge", "z-last"]) box.skill(name);
  box.skill("too-far", { root: ".agents/skills/junk/zzz" });
  const root = join(box.project, ".agents/skills");
  for (let i = 0; i < 1100; i++) fs.mkdirSync(join(root, `junk/${i}`));
  fs.mkdirSync(join(root, "dump"));
  const original = box.write("empty", "");
  for (const folder of ["huge", "dump"]) {
    for (let i = 0; i < 11_000; i++) fs.linkSync(original, join(root, folder, `${i}`));
  }

  assert.deepEqual(await names(box), ["a-first", "huge", "z-last"]);
  assert.match((await box.listSkills()).problems[0].reason, /the search was cut short/);
  const { files } = await box.client.call("skills.get", { directory: box.project, name: "huge" });
  assert.ok(files.length > 0 && files.length <= 2000);
});
