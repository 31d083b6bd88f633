// `reprise audit` over the user's own history, and the first screens.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";

import { hookOf } from "../support/hooks.js";
import { onDisk } from "../support/past.js";
import { Sandbox } from "../support/sandbox.js";

const survey = async (box, ...args) => JSON.parse(await box.reprise("audit", "--json", ...args));
const counts = ({ losses }, field) => losses.map((it) => it[field]);

function withHistory(t) {
  const box = new Sandbox(t);
  const body = box.skill("lint", { root: ".claude/skills" });
  const record = onDisk(box, "s1").say("Mend the rounding of prices").answer();
  const file_path = `${box.project}/.claude/skills/lint/SKILL.md`;
  record.call(
    "Read",
    { file_path },
    `---\nname: lint\ndescription: Does the lint job.\n---\n\n${body}`,
  );
  record.say("Never touch the vendored parser, TOKEN=hunter2");
  record.call("AskUserQuestion", {}, "", {
    toolUseResult: { questions: [], answers: { "Unit?": "Whole cents" } },
  });
  record
    .shell("go test ./billing", "--- FAIL: TestInvoice\nFAIL", 1)
    .shell("npm run typecheck", "error TS1", 2)
    .answer();
  const summary = "The user wants prices rounded: mend the rounding. The typecheck fails.";
  record.compact(summary).answer().compact(summary).answer();
  onDisk(box, "short", { daysAgo: 30 }).say("Hello there").answer();
  return { box, record };
}

test("it counts once what was neither kept nor summarized, and stores nothing", async (t) => {
  const { box } = withHistory(t);
  const found = await survey(box);
  assert.deepEqual(found.hosts, [
    { host: "claude-code", sessions: 2, compactions: 2, unreadable_summaries: 0 },
  ]);
  assert.deepEqual(
    [counts(found, "dropped"), counts(found, "restored")],
    [
      [1, 1, 1, 1],
      [1, 1, 1, 1],
    ],
  );
  const shown = await box.reprise("audit");
  assert.match(
    shown,
    /^2 compactions in 2 sessions[^]*Mend the rounding[^]*the skill +lint\n.*TOKEN=\*\*\*\n.*Whole cents\n.*go test/,
  );
  assert.ok(shown.split("\n").length <= 24);
  assert.ok(!existsSync(box.state));

  assert.equal((await survey(box, "--since", "7d")).hosts[0].sessions, 1);
  assert.match(await box.reprise("audit", "--since", "1h"), /no such sessions/);
  assert.match(await box.reprise("audit", "sho"), /No compaction was found in 1 session/);
  assert.match((await box.run("reprise", ["audit", "nobody"])).stderr, /no session's id begins/);
});

test("where a summary cannot be read, nothing is called dropped", async (t) => {
  const box = new Sandbox(t);
  onDisk(box, "s1").say("Mend the rounding of prices").answer().compact("").answer();
  const found = await survey(box);
  assert.deepEqual(
    [counts(found, "dropped"), counts(found, "unknown")],
    [
      [0, 0, 0, 0],
      [0, 1, 0, 0],
    ],
  );
  assert.match(await box.reprise("audit"), /the summary cannot be read \(1 in Claude Code\)/);
});

test("what was withdrawn is not quoted, and an agent's shell does not get it", async (t) => {
  const { box, record } = withHistory(t);
  await hookOf(box, "claude-code", record.file)("Stop");
  assert.match(await box.reprise("audit"), /vendored/);
  await box.reprise("forget", "--matching", "vendored");
  assert.doesNotMatch(await box.reprise("audit"), /vendored/);
  const { stderr } = await box.run("reprise", ["audit"], { env: { CLAUDE_CODE_SESSION_ID: "s1" } });
  assert.match(stderr, /only for the user/);
});

test("history has the request that the host wrote after its last hook", async (t) => {
  const box = new Sandbox(t);
  const record = onDisk(box, "s1")
    .say('<pasted_content id="a1">\nA long log\n</pasted_content id="a1">')
    .answer()
    .compact();
  await hookOf(box, "claude-code", record.file)("UserPromptSubmit");
  assert.match(await box.reprise("history"), /^s1 {2}A long log\n[^]* at 101 tokens/);
  record.answer();
  assert.match(await box.reprise("history"), /^(?![^]*not checked)[^]*101 -> 101 tokens/);
});
