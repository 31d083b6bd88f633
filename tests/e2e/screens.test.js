// Telling sessions apart, choosing one, and how the screens read.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Sandbox } from "../support/sandbox.js";

const FIRST = "0199aaaa-1111-7000-8000-000000000001";
const SECOND = "0199aaaa-2222-7000-8000-000000000002";

async function setUp(t) {
  const box = new Sandbox(t);
  const first = box.session(FIRST, { host: "claude-code" });
  box.write(".git/HEAD", "ref: refs/heads/main\n");
  await first("session.message", { words: `Build the\nparser, ${"and so on ".repeat(20)}` });
  box.write(".git/HEAD", "ref: refs/heads/fix/prices\r\n");
  await box.session(SECOND, { host: "codex" })("session.message", { words: "Fix the prices" });
  const child = { host: "claude-code", parent: FIRST, agent: "Explore" };
  await box.session(`${FIRST}/a1`, child)("session.message");
  return { box, first };
}

async function chosen(box, env, ...args) {
  const { stdout, stderr } = await box.run("reprise", ["show", "--json", ...args], { env });
  return stdout ? JSON.parse(stdout).id : stderr;
}

test("a session has its opening words, folder and branch, and its subagents below", async (t) => {
  const { box } = await setUp(t);
  const expected = [
    /^0199aaaa-1111-7000 {2}Build the parser, and so on .*\.\.\.\n/m,
    / {2}Claude Code in ~\/project on main, [^]*/,
    / {2}\+ 0199aaaa-1111-7000\/a1 {2}subagent Explore, [^]*/,
    /0199aaaa-2222-7000 {2}Fix the prices\n {2}Codex in ~\/project on fix\/prices, /,
  ];
  const pattern = new RegExp(expected.map(({ source }) => source).join(""), "m");
  for (const command of ["sessions", "status"]) assert.match(await box.reprise(command), pattern);
  assert.match(await box.reprise("sessions", "--limit", "1"), /Build the parser[^]*subagent/);
  assert.equal(await chosen(box, {}, "0199aaaa-1"), FIRST);
  assert.equal(await chosen(box, {}, "0199aaaa-1111-7000/a1"), `${FIRST}/a1`);
  assert.match(await chosen(box, {}, "0199"), /ambiguous/);
  await box.reprise("forget", FIRST, "--matching", "parser");
  assert.doesNotMatch(await box.reprise("sessions"), /parser/);
});

test("in an agent's shell, the default session is that agent's own", async (t) => {
  const { box, first } = await setUp(t);
  const env = { CLAUDE_CODE_SESSION_ID: FIRST };
  assert.equal(await chosen(box, {}), SECOND);
  assert.equal(await chosen(box, env), FIRST);
  assert.equal(await chosen(box, env, SECOND), SECOND);
  assert.equal(await chosen(box, { ...env, CODEX_THREAD_ID: SECOND }), SECOND);
  assert.match(await chosen(box, { CODEX_THREAD_ID: "new" }), /Codex session new, which Reprise/);
  assert.match(await chosen(box, { GEMINI_CLI: "1" }), /no Gemini CLI session/);

  box.skill("lint");
  const second = box.session(SECOND, { host: "codex" });
  for (const call of [first, second]) await call("skills.loaded", { name: "lint" });
  await box.run("reprise", ["unload", "lint"], { env });
  assert.deepEqual((await first("session.get")).loaded_skills, []);
  assert.deepEqual((await second("session.get")).loaded_skills, ["lint"]);
  assert.match(
    (await box.run("reprise", ["pin", "Use tabs."], { env })).stdout,
    /own note, for this session/,
  );
});

test("history says what came back, what did not, why, and what to do", async (t) => {
  const { box, first } = await setUp(t);
  for (const [name, size] of Object.entries({ lint: 200, kept: 200, pdf: 200_000 })) {
    box.skill(name, { size });
    await first("skills.loaded", { name, by_reading: true });
  }
  await first("session.compacted", { key: "c1" });
  await first("session.compacted", { key: "c2", kept: ["kept"] });
  const text = await box.reprise("history", FIRST, "--compaction", "2");
  for (const line of [
    /^Compaction 2 /m,
    /restored +lint +\d+ tokens/,
    /kept +kept +Claude Code kept it/,
    /left out +pdf +over budget: .*\n +Raise replay\.budget_tokens/,
  ])
    assert.match(text, line);
  assert.doesNotMatch(text, /Compaction 1|epoch/i);
  const absent = await box.run("reprise", ["history", FIRST, "--compaction", "3"]);
  assert.match(absent.stderr, /no compaction 3; the session has had 2/);

  for (const args of [
    ["status"],
    ["sessions"],
    ["usage"],
    ["doctor"],
    ["history", FIRST],
    ["show", FIRST],
    ["connect", "codex"],
  ]) {
    const { stdout } = await box.run("reprise", args, { env: { COLUMNS: "80" } });
    assert.deepEqual(
      stdout.split("\n").filter((it) => it.length > 80 || it.endsWith(" ")),
      [],
    );
    assert.ok(stdout.length > 100 && !stdout.includes("\x1b"), stdout);
  }
});
