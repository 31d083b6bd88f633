// `reprise audit FILE`.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { Transcript } from "../support/claude-rows.js";
import { hookOf } from "../support/hooks.js";
import { Sandbox, textOf } from "../support/sandbox.js";
import { wordsIn } from "../support/words.js";

function setUp(t) {
  const box = new Sandbox(t);
  const rows = new Transcript(box.write("a session.jsonl", ""), box.project);
  const audit = async () => JSON.parse(await box.reprise("audit", "--json", rows.file));
  return { box, rows, audit };
}

test("it prints each compaction's replay, with no daemon, and stores nothing", async (t) => {
  const { box, rows, audit } = setUp(t);
  rows.say("Mend the parser.").shell("make test", "error: stray tab", 2).compact();
  rows.answer().say("Now the docs.").row({ type: "hologram" }).compact();
  const files = () => fs.readdirSync(box.root, { recursive: true }).sort();
  const before = files();

  const { host, replays, skipped } = await audit();
  assert.equal(host, "claude-code");
  assert.deepEqual(
    replays.map((each) => [each.compaction, each.row, wordsIn({ text: textOf(each) })]),
    [
      [1, 4, ["current: Mend the parser."]],
      [2, 9, ["answered: Mend the parser.", "current: Now the docs."]],
    ],
  );
  assert.deepEqual(skipped, [{ cause: "unknown", kind: "hologram", count: 1 }]);
  const screen = await box.reprise("audit", rows.file);
  assert.match(screen, /Compaction 1, at row 4\n[^]*stray tab[^]*Compaction 2/);
  assert.match(screen, /Passed over: 1 row of the unknown kind "hologram"/);
  assert.deepEqual(files(), before);
});

test("with no compaction it prints one at the end, as a live session would have", async (t) => {
  const { box, rows, audit } = setUp(t);
  box.skill("alpha");
  rows.say("pin: Use tabs.").answer().say("Mend the parser.");
  rows.shell(
    "cat .agents/skills/alpha/SKILL.md",
    fs.readFileSync(`${box.project}/.agents/skills/alpha/SKILL.md`, "utf8"),
  );
  rows.shell("make test", "error: stray tab", 2);
  const [replay] = (await audit()).replays;
  assert.equal(replay.compaction, undefined);
  assert.match(textOf(replay), /Use tabs[^]*End of alpha[^]*Mend the parser[^]*stray tab/);

  await box.client.call("daemon.info");
  await hookOf(box, "claude-code", rows.file)("UserPromptSubmit");
  const live = await box.session("s1", { host: "claude-code" })("session.preview");
  assert.equal(textOf(replay), textOf(live));
});

test("a byte order mark, CRLF and a missing last line end change nothing", async (t) => {
  const { rows, audit } = setUp(t);
  rows.say("Mend the parser.").answer().say("Now the docs.");
  const clean = await audit();
  const text = fs.readFileSync(rows.file, "utf8");
  fs.writeFileSync(rows.file, `\uFEFF${text.trimEnd().replaceAll("\n", "\r\n")}`);
  assert.deepEqual(await audit(), clean);
});

test("a file that is missing or no transcript is refused with the cause", async (t) => {
  const { box } = setUp(t);
  const causes = {
    [`${box.project}/gone`]: /gone: No such file/,
    [box.project]: /project: .*(regular file|directory)/,
    [box.write("notes.md", "# Notes\n")]: /notes\.md: this is no transcript of Claude Code/,
  };
  for (const [file, cause] of Object.entries(causes)) {
    const { code, stderr } = await box.run("reprise", ["audit", file]);
    assert.equal(code, 1);
    assert.match(stderr, cause);
  }
});
