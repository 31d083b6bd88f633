// A folder that does not answer costs only the sessions that use it.
import assert from "node:assert/strict";
import { accessSync, constants, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { namespaceOf, noNamespace } from "../support/namespace.js";
import { eventually, labels, Sandbox, textOf } from "../support/sandbox.js";
import { connect, line, request } from "../support/wire.js";

function noFuse() {
  try {
    accessSync("/dev/fuse", constants.W_OK);
    return false;
  } catch {
    return "there is no /dev/fuse to make a folder hang with";
  }
}
const skip = noNamespace || noFuse();

/** A daemon for which `hang(folder)` mounts a file system whose server never answers. */
async function setUp(t) {
  const box = new Sandbox(t, { REPRISE_AUTOSTART: "0" });
  const inside = await namespaceOf(box);
  await inside.run("env", "REPRISE_AUTOSTART=1", "reprise", "call", "daemon.info");
  const hang = async (folder) => {
    mkdirSync(folder, { recursive: true });
    const script = `exec 3<>/dev/fuse
      mount -i -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0 hung "$1"
      sleep 600 >/dev/null 2>&1 & echo $!`;
    const server = Number(await inside.shell(script, folder));
    let isRunning = true;
    const stop = () => isRunning && process.kill(server) && (isRunning = false);
    t.after(stop);
    return async () => (stop(), inside.shell('umount --lazy --no-canonicalize "$1"', folder));
  };
  return { box, hang };
}

test(
  "a session whose project hangs gets what is known, and no other waits",
  { skip },
  async (t) => {
    const { box, hang } = await setUp(t);
    const body = box.skill("audit");
    box.write("PLAN.md", "The plan.");
    await box.reprise("pin", "--file", "PLAN.md");
    const call = box.session();
    await call("skills.load", { name: "audit" });
    await call("session.message");
    const mend = await hang(box.project);

    const order = [];
    const compaction = call("session.compacted").then((replay) => (order.push("hung"), replay));
    await box.session("other", { directory: box.root })("session.message");
    order.push("other");
    const replay = await compaction;
    assert.deepEqual(order, ["other", "hung"]);
    assert.deepEqual(labels(replay.injections), ["pins", "catalog", "skill:audit"]);
    for (const part of [body, "The plan."]) assert.ok(textOf(replay).includes(part));

    await mend();
    box.skill("later");
    await eventually(async () => textOf(await call("session.message")).includes("- later"));
  },
);

test("a skill folder that hangs hides no other, and is reported", { skip }, async (t) => {
  const { box, hang } = await setUp(t);
  const share = join(box.root, "share");
  await hang(share);
  box.settings(`skills.paths = [${JSON.stringify(share)}]`);
  box.skill("users", { root: "../.agents/skills" });
  assert.match(textOf(await box.session()("session.message")), /- users/);
  assert.match(await box.reprise("status"), /share: it does not answer in time/);
  await box.killDaemon("SIGTERM");
});

test("a session's facts keep their order behind one that waits", { skip }, async (t) => {
  const { box, hang } = await setUp(t);
  await hang(box.project);
  const session = box.session().ref;
  const offline = box.newClient({ timeout: 1, payloadTimeout: 1 });
  await offline.report("session.message", { session });
  for (const file of ["first", "second"])
    await offline.report("session.activity", { session, files: [file] });
  await box.session()("session.activity", { files: ["third"] });
  assert.match(textOf(await box.session()("session.compacted")), /first.*\n- second.*\n- third/);
});

test("a fork waits for its source's spooled facts", { skip }, async (t) => {
  const { box, hang } = await setUp(t);
  await hang(box.project);
  const given = [{ seen_as: "skill", path: ".agents/skills/ship", text: "Ship it." }];
  const params = { session: box.session().ref, given };
  box.write(join(box.paths.spool, "1.json"), JSON.stringify({ method: "skills.observed", params }));
  const fork = box.session("fork", { directory: box.root });
  await fork("session.forked", { source: "s1" });
  assert.match(textOf(await fork("session.compacted")), /Folder: .*\/skills\/ship\n\nShip it\./);
});

test("a session that began while its folder hung finds its project later", { skip }, async (t) => {
  const { box, hang } = await setUp(t);
  box.write("app/file", "");
  const mend = await hang(box.project);
  const call = box.session("s1", { directory: join(box.project, "app") });
  await call("session.message");
  await mend();
  await box.reprise("pin", "Never push to main.");
  await eventually(async () =>
    textOf(await call("session.message")).includes("Never push to main."),
  );
});

test("a long batch lets others have their turn, and runs each call once", async (t) => {
  const box = new Sandbox(t);
  const call = box.session();
  await call("session.message");
  const usage = { session: call.ref, input_tokens: 1, output_tokens: 0 };
  const socket = await connect(box);
  socket
    .resume()
    .write(line(Array.from({ length: 5000 }, (_, id) => request(id, "session.usage", usage))));
  const counts = new Set();
  await eventually(async () => {
    counts.add((await box.client.call("session.list")).sessions[0].usage.input_tokens);
    return counts.has(5000);
  });
  assert.ok([...counts].some((it) => it > 0 && it < 5000));
  assert.equal((await call("session.get")).usage.input_tokens, 5000);
});
