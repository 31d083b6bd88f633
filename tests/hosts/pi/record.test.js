// pi's record as the source of all that Reprise knows: after an outage, an upgrade, and in `audit`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bodyOf, count, Sandbox } from "../../support/sandbox.js";
import { wordsIn } from "../../support/words.js";
import { recordingOf } from "../faults.js";
import { assertEveryLine, assertHolds } from "../requests.js";
import { compacted } from "../thread.js";
import { assertReadAlike } from "../two-readers.js";
import { timesListed } from "../work.js";
import { CODE_MODE, Pi } from "./driver.js";
import host from "./host.js";
import { recordOver } from "./manager.js";
import { rewriting } from "./ways.js";

// A check, since no other failure outlives its request.
const FAILURE = "echo 'echo error: NO_SUCH_$((6 * 7)) >&2; exit 3' > check.sh; sh check.sh";

const writeRows = (box, rows) =>
  box.write("session.jsonl", rows.map((row) => `${JSON.stringify(row)}\n`).join(""));

async function assertFileReadAlike(box, file) {
  const [header, ...entries] = readFileSync(file, "utf8").trimEnd().split("\n").map(JSON.parse);
  const { rows } = await recordOver(header, () => entries, box.project).read();
  return assertReadAlike(box, file, rows);
}

test("both readers make the same events of the recorded session", async (t) => {
  const box = new Sandbox(t);
  const types = await assertFileReadAlike(box, writeRows(box, recordingOf("pi", box)));
  assert.ok(types.includes("compaction_ended"));
});

test("both readers make the same events of all that pi can record", async (t) => {
  const agent = new Pi(t);
  agent.box.skill("review", { root: agent.skillRoot });
  agent.box.write(".pi/prompts/mend.md", "Mend issue $1.");
  await agent.configure({ ...host.settings, ...CODE_MODE });
  await agent.run(agent.cli, "-p", "@.pi/prompts/mend.md", "Read it");
  agent.sessionFile = JSON.parse(await agent.box.reprise("show", "--json")).bookmark.transcript;
  await agent.say([host.work(agent), agent.shell(FAILURE)], { prompt: "/mend 7" });
  await agent.say([], { prompt: "Left behind" });
  await agent.rewind();
  await agent.say([{ status: 400, error: { message: "No" } }], { prompt: "/skill:review it" });
  await agent.runByHand("echo by hand");
  const commands = ["true", "seq 300; false", `echo 'a "b"'; echo c; exit 2`];
  await agent.say([
    agent.script(`const run = (command) => tools.bash({ command });
      return (await Promise.all(${JSON.stringify(commands)}.map(run))).map((it) => it.output.slice(0, 6));`),
  ]);
  await agent.say([host.tool("use_skill", { skill: "review" }), agent.subagent([])]);
  await compacted(agent);
  const types = await assertFileReadAlike(agent.box, agent.sessionFile);
  assert.equal(
    types.join(" "),
    "attachment compaction_ended instructions mark model_message subagent_changed todos_changed " +
      "tool_call tool_result turn_ended usage user_decision user_message",
  );
});

test("`audit` reads the format without ids, and counts a row of an unknown kind", async (t) => {
  const box = new Sandbox(t);
  const said = (content, timestamp) => ({
    type: "message",
    message: { role: "user", content, timestamp },
  });
  const file = writeRows(box, [
    { type: "session", id: "s", cwd: box.project },
    said("Use tabs.", 1),
    { type: "novelty" },
    said("This one is kept.", 2),
    { type: "compaction", summary: "So far.", firstKeptEntryIndex: 3 },
  ]);
  const printed = await box.reprise("audit", file);
  assert.match(printed, /Use tabs\./);
  assert.match(printed, /novelty/);
  assert.doesNotMatch(printed, /This one is kept/);
});

test("field report 55: a skill's reference file that is read after a `cd` comes back", async (t) => {
  const agent = new Pi(t);
  agent.box.skill("audit", { root: agent.skillRoot });
  const notes = "Count the ledger twice, and then have it counted by someone else.";
  agent.box.write(join(agent.skillRoot, "audit/notes.md"), `${notes}\n`);
  await agent.configure();
  await agent.say([agent.loadSkill("audit"), agent.shell("cd .pi/skills/audit && cat notes.md")]);
  assert.equal(count((await compacted(agent)).text, notes), 1);
});

test("field report 80: what a script of pi's reads, edits and checks comes back", async (t) => {
  const agent = new Pi(t);
  const { box } = agent;
  const body = box.skill("audit", { root: agent.skillRoot });
  const notes = box.write(".pi/skills/audit/notes.md", `${bodyOf("notes")}\n`);
  box.write("check.sh", `seq 400; echo 'error: "MARK_FAILURE"'; echo error: by Lovelace; exit 3`);
  agent.extension("scrub", rewriting(`(text) => text.replaceAll("Lovelace", "someone")`));
  await agent.configure(CODE_MODE);
  await agent.say([
    agent.script(`return await Promise.allSettled([
      tools.read({ path: ".pi/skills/audit/SKILL.md" }),
      tools.bash({ command: "sh check.sh" }),
      tools.write({ path: "parser.c", content: "x" }),
    ]);`),
    agent.script(`return [await tools.read({ path: "${notes}" })];`),
  ]);
  const request = await compacted(agent);
  assertEveryLine(request, body, bodyOf("notes"));
  assert.match(request.text, /\[failed\] sh check\.sh \(exit 3\)[^]*\| error: "MARK_FAILURE"/);
  assert.equal(timesListed(request), 1);
  assert.doesNotMatch(request.text, /Lovelace/);
});

test("what pi does not record of a script's calls comes back too", async (t) => {
  const agent = new Pi(t);
  const failure = "FAILED tests/test_parser.py::test_empty - MARK_PIPED";
  agent.box.write("check.sh", `echo '${failure}'; echo '1 failed, 2 passed in 0.1s'; exit 1`);
  agent.box.write("test.sh", "echo broken; exit 1");
  await agent.configure(CODE_MODE);
  await agent.say([
    agent.script(`await tools.write({ path: "@types/large.d.ts", content: "x".repeat(9000) });
      await tools.bash({ command: "sh test.sh | tail -5" });
      return await tools.bash({ command: "sh check.sh | tail -5" });`),
  ]);
  const { text } = await compacted(agent);
  assert.match(text, /\[failed\] sh check\.sh[^]*MARK_PIPED/);
  assert.doesNotMatch(text, /\[passed\]/);
  assert.match(text, /^- @types\/large\.d\.ts$/m);
});

for (const restarts of [false, true]) {
  const how = restarts ? "in a later run of pi" : "in the same run";
  test(`field report 62: all that was done with no daemon returns ${how}`, async (t) => {
    const agent = new Pi(t, { REPRISE_AUTOSTART: "0" });
    const { box } = agent;
    const startDaemon = () => box.newClient({ autostart: true }).call("daemon.info");
    agent.extension("scrub", rewriting(`(text) => text.replaceAll("Lovelace", "someone")`));
    agent.extension(
      "summary",
      `pi.on("session_before_compact", ({ preparation: { firstKeptEntryId, tokensBefore } }) =>
        ({ compaction: { summary: "Signed in with API_KEY=hunter2secret", firstKeptEntryId, tokensBefore } }));`,
    );
    await agent.configure();
    await startDaemon();
    await agent.say([], { prompt: "Begin" });
    await box.killDaemon();

    await agent.say([], { prompt: "pin: Leave the schema alone." });
    await agent.say([agent.shell("echo Love''lace >&2; exit 4")], { prompt: "Ask Lovelace" });
    await agent.say([agent.shell(FAILURE), agent.filler(), agent.full()], { prompt: "Build it" });
    const spool = box.spooled().map((name) => readFileSync(join(box.paths.spool, name), "utf8"));
    assert.notDeepEqual(spool, []);
    assert.doesNotMatch(spool.join(), /hunter2|schema alone|NO_SUCH|lace\b|Build it/);

    if (restarts) await agent.restart();
    await startDaemon();
    const [{ text }] = await agent.say();
    for (const part of ["Leave the schema alone.", "error: NO_SUCH_42", "Build it"])
      assert.equal(count(text, part), 1, part);
    assert.equal(count(text, "Ask someone"), restarts ? 0 : 1);
    assert.doesNotMatch(text + box.storedBytes(), /Lovelace/);
    assert.doesNotMatch(await box.reprise("recall", "Ask"), /Lovelace/);
    const { compactions } = JSON.parse(await box.reprise("history", "--json"));
    assert.deepEqual(
      compactions.map(({ summary }) => summary),
      ["Signed in with API_KEY=***"],
    );
  });
}

test("a session that the extension of 0.2.0 has followed gets nothing twice", async (t) => {
  const agent = new Pi(t);
  const { box } = agent;
  const body = box.skill("audit", { root: agent.skillRoot });
  box.skill("foreign", { root: ".claude/skills" });
  await agent.configure();
  await agent.say([agent.loadSkill("audit"), agent.shell(FAILURE)], { prompt: "Begin" });
  const before = await compacted(agent);
  await agent.restart();
  // That extension's bookmark has only the file.
  const session = { host: "pi", id: agent.sessionId, bookmark: { transcript: agent.sessionFile } };
  await box.client.call("session.activity", { session });

  const [resumed] = await agent.say([], { prompt: "Once more" });
  assert.deepEqual(resumed.messages.slice(0, before.messages.length), before.messages);
  assertHolds(resumed, body);
  const after = await compacted(agent, "Last");
  assertHolds(after, body);
  assert.equal(count(after.text, "error: NO_SUCH_42"), 1);
  assert.deepEqual(wordsIn(after), [
    "answered: Begin",
    "answered: Go on",
    "answered: Once more",
    "current: Last",
  ]);
  assert.equal(JSON.parse(await box.reprise("show", "--json")).compactions, 2);
});
