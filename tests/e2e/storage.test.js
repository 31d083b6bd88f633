// A database that cannot be written, is damaged, or is from a newer version.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Unavailable } from "../../client/js/index.js";
import { Transcript } from "../support/claude-rows.js";
import { hookOf, setUpHook } from "../support/hooks.js";
import { namespaceOf, noNamespace } from "../support/namespace.js";
import { count, eventually, Sandbox } from "../support/sandbox.js";

const usage = { input_tokens: 1, output_tokens: 0 };
const total = async (call) => (await call("session.get")).usage.input_tokens;

/** The state folder is a small disk, which only programs run `inside` can see. */
async function onSmallDisk(t) {
  const box = new Sandbox(t, { REPRISE_AUTOSTART: "0" });
  const inside = await namespaceOf(box);
  const shell = (script) => inside.shell(script, box.state);
  const reprise = (...args) => inside.run("env", "REPRISE_AUTOSTART=1", "reprise", ...args);
  await shell('mkdir -p "$1"; mount -t tmpfs -o size=1m,mode=700 none "$1"');
  box.atClose(() => reprise("stop"));
  await reprise("status");
  const call = box.session();
  await call("session.usage", usage);
  return { box, call, shell, reprise, inside };
}

const FILL = 'cat /dev/zero > "$1/filler" 2>/dev/null || true';

test("a disk that fills up is named, and loses nothing", { skip: noNamespace }, async (t) => {
  const { call, shell, reprise } = await onSmallDisk(t);
  await shell(FILL);
  await assert.rejects(call("session.usage", usage), { code: -32005, message: /disk is full/ });
  assert.equal(await total(call), 1);
  assert.match(
    (await reprise("status")).stdout,
    /state\.db: nothing can be stored: .*disk is full/,
  );
  assert.match((await reprise("doctor")).stdout, /Make room on its disk/);

  await shell('rm "$1/filler"');
  await call("session.usage", usage);
  assert.equal(await total(call), 2);
  assert.doesNotMatch((await reprise("status")).stdout, /Problems/);
});

test(
  "field report 57: a compaction on a full disk is made good",
  { skip: noNamespace },
  async (t) => {
    const { box, shell, inside } = await onSmallDisk(t);
    const rows = new Transcript(box.write("transcript.jsonl", ""), box.project);
    const hook = async (hook_event_name, fields) => {
      const input = {
        session_id: "s1",
        cwd: box.project,
        transcript_path: rows.file,
        hook_event_name,
        ...fields,
      };
      const file = box.write("input.json", JSON.stringify(input));
      return inside.shell('reprise-hook claude-code < "$1"', file);
    };
    await hook("UserPromptSubmit");
    rows.say("Mend the parser.").shell("make");
    await shell(FILL);
    await hook("PreCompact");
    assert.match(await hook("SessionStart", { source: "compact" }), /will try again/);
    rows.compact().shell("make");

    await shell('rm "$1/filler"');
    assert.match(await hook("PostToolBatch"), /Mend the parser/);
    const { compactions } = await box.session("s1", { host: "claude-code" })("session.history");
    assert.equal(compactions.length, 1);
  },
);

test("forget says so if it deleted but could not rewrite", { skip: noNamespace }, async (t) => {
  const { box, call, shell, reprise } = await onSmallDisk(t);
  await box.session("large")("session.compacted", { handoff: "x".repeat(100_000) });
  await reprise("stop");
  await reprise("status");
  await shell(`${FILL}; truncate --size=-100K "$1/filler"`);
  const { code, stderr } = await reprise("forget", call.ref.id);
  assert.equal(code, 1);
  assert.match(stderr, /is deleted, but traces .*disk is full/);
  await assert.rejects(call("session.get"), /no .*session/);
});

const OBSTACLES = {
  "a full disk": [FILL, 'rm "$1/filler"', /No space left on device|disk is full/],
  "a read-only folder": ['mount -o remount,ro "$1"', 'mount -o remount,rw "$1"', /Read-only file/],
};

for (const [name, [raise, remove, message]] of Object.entries(OBSTACLES)) {
  test(`${name} at the start is named, and nothing changes`, { skip: noNamespace }, async (t) => {
    const { call, shell, reprise } = await onSmallDisk(t);
    await reprise("stop");
    const sum = await shell('cksum "$1/state.db"');
    await shell(raise);
    const { code, stderr } = await reprise("status");
    assert.equal(code, 1);
    assert.match(stderr, message);
    assert.equal(await shell('cksum "$1/state.db"'), sum);

    await shell(remove);
    assert.doesNotMatch((await reprise("status")).stdout, /Problems/);
    assert.equal(await total(call), 1);
  });
}

test("a database from a newer version is refused untouched, and facts wait", async (t) => {
  const box = new Sandbox(t);
  await box.session()("session.message");
  await box.reprise("stop");
  const file = join(box.state, "state.db");
  await box.run("sqlite3", [file, "PRAGMA user_version = 99"]);
  const bytes = fs.readFileSync(file);

  assert.match((await box.run("reprised")).stderr, /written by a newer Reprise \(format 99/);
  await assert.rejects(box.client.call("daemon.info"), Unavailable);
  assert.equal(await hookOf(box, "claude-code")("PreCompact"), "");
  assert.match((await box.run("reprise")).stderr, /newer Reprise .*1 event spooled/);
  assert.match((await box.run("reprise", ["doctor"])).stdout, /newer Reprise/);
  assert.deepEqual(fs.readFileSync(file), bytes);
});

test("so is one that no release wrote", async (t) => {
  const box = new Sandbox(t);
  const file = box.write(join(box.state, "state.db"), "");
  await box.run("sqlite3", [file, "CREATE TABLE sessions (id); PRAGMA user_version = 1"]);
  const bytes = fs.readFileSync(file);
  assert.match((await box.run("reprise")).stderr, /written by no release of Reprise/);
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

/** Spoils the first page of a table, and returns the file's bytes. */
async function damage(box, table) {
  const file = join(box.state, "state.db");
  const place = `SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size
    WHERE name = '${table}'`;
  const offset = Number((await box.run("sqlite3", [file, place])).stdout);
  const damaged = fs.readFileSync(file).fill(0xff, offset, offset + 100);
  fs.writeFileSync(file, damaged);
  return damaged;
}

for (const table of ["messages", "pins", "sqlite_schema"]) {
  test(`field report 102: after damage to ${table}, the next replay is whole`, async (t) => {
    const { box, transcript, hook, call } = await setUpHook(t, "claude-code");
    const pins = ["Use tabs.", "Never push to main.", "Leave the schema alone.", "Try the lexer."];
    await box.reprise("pin", "--global", pins[0]);
    await box.reprise("pin", pins[1]);
    const rows = new Transcript(transcript, box.project);
    rows.say(`pin: ${pins[2]}`).answer().say("Mend the parser.").answer();
    await hook("PreCompact");
    await call("pins.set", { text: pins[3], author: "model" });
    await box.reprise("stop");
    await damage(box, table);

    const input = JSON.stringify({
      session_id: "s1",
      cwd: box.project,
      transcript_path: transcript,
      hook_event_name: "SessionStart",
      source: "compact",
    });
    const { stdout } = await box.run("reprise-hook", ["claude-code"], { input });
    for (const once of [...pins, "Mend the parser."]) assert.equal(count(stdout, once), 1, once);
    assert.match(JSON.parse(stdout).systemMessage, /database was damaged/);

    await box.reprise("forget", "s1");
    assert.doesNotMatch(box.storedBytes(), /Mend the parser|the schema alone|the lexer/);
  });
}

test("damage that shows only later moves the database aside too, and the fact that met it is kept", async (t) => {
  const box = new Sandbox(t);
  const call = box.session();
  await call("session.usage", usage);
  await box.reprise("stop");
  const damaged = await damage(box, "usage");

  assert.deepEqual((await box.client.call("daemon.info")).problems, []);
  const fact = { session: call.ref, input_tokens: 40, output_tokens: 0 };
  const passive = box.newClient({ autostart: false });
  assert.equal(await passive.report("session.usage", fact), undefined);
  assert.match(passive.lastFailure, /state\.db: database disk image is malformed/);
  await eventually(() => !box.daemonPid);
  assert.equal(await total(call), 40);
  const [{ path }] = (await box.client.call("daemon.info")).problems;
  assert.deepEqual(fs.readFileSync(path), damaged);
});
