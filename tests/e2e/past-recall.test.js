// `recall` over the sessions that the hosts have on the disk.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";

import { hookOf } from "../support/hooks.js";
import { onDisk } from "../support/past.js";
import { Sandbox } from "../support/sandbox.js";

const find = async (box, ...args) =>
  JSON.parse(await box.reprise("recall", "--json", ...args)).excerpts;
const sessionsIn = async (box, ...args) =>
  [...new Set((await find(box, ...args)).map((it) => it.session.split(":")[1]))].sort();
const follow = (box, id, transcript, event = "Stop") =>
  hookOf(box, "claude-code", transcript.file)(event, { session_id: id, cwd: transcript.cwd });

function withHerons(t) {
  const box = new Sandbox(t);
  const [tree, other] = [`${box.home}/tree`, `${box.home}/other`];
  box.write(`${tree}/.git`, `gitdir: ${box.project}/.git/worktrees/tree\n`);
  box.write(".git/worktrees/tree/commondir", "../..\n");
  box.write(".git/worktrees/tree/gitdir", `${tree}/.git\n`);
  box.write(`${other}/.git/HEAD`, "");
  const add = (id, options) =>
    onDisk(box, id, options)
      .say(`Mend ${id}, TOKEN=hunter2`)
      .shell("ls", `heron of ${id}`)
      .answer();
  const records = {
    old: add("old", { daysAgo: 40 }),
    web: add("web", { directory: `${box.project}/web` }),
    tree: add("tree", { directory: tree }),
    other: add("other", { directory: other }),
  };
  return { box, records };
}

test("--project has all worktrees, --all has all projects, and nothing is stored", async (t) => {
  const { box } = withHerons(t);
  assert.deepEqual(await sessionsIn(box, "heron", "--project"), ["old", "tree", "web"]);
  assert.deepEqual(await sessionsIn(box, "heron", "--all"), ["old", "other", "tree", "web"]);
  assert.deepEqual(await sessionsIn(box, "heron", "--project", "--since", "7d"), ["tree", "web"]);
  assert.deepEqual(await sessionsIn(box, "heron"), ["old"]);
  assert.deepEqual(await sessionsIn(box, "heron", "--session", "oth"), ["other"]);
  assert.match((await box.run("reprise", ["recall", "x", "--session", "o"])).stderr, /ambiguous/);
  assert.match((await box.run("reprise", ["recall", "x", "--since", "soon"])).stderr, /--since/);

  const printed = await box.reprise("recall", "heron of tree", "--project");
  assert.match(
    printed,
    /\d{4}-\d\d-\d\d .* in the Claude Code session "Mend tree, TOKEN=\*\*\*", tree\n/,
  );
  const [, place] = /\(place (\S+)\)/.exec(printed);
  assert.match(await box.reprise("recall", "--around", place), /Mend tree[^]*heron of tree/);
  assert.doesNotMatch(box.storedBytes(), /heron|Mend/);
  assert.deepEqual(JSON.parse(await box.reprise("sessions", "--json")).sessions, []);
});

test("what is off, forgotten or withdrawn stays out, of the labels too", async (t) => {
  const { box, records } = withHerons(t);
  const subagent = records.web.file.replace(".jsonl", "/subagents/agent-a1.jsonl");
  box.write(subagent, `${JSON.stringify({ type: "user", message: { content: "A heron" } })}\n`);
  assert.deepEqual(await sessionsIn(box, "a heron", "--project"), ["web/a1"]);

  await follow(box, "old", records.old);
  await box.reprise("forget", "old", "--matching", "mend");
  assert.doesNotMatch(await box.reprise("recall", "heron", "--all"), /Mend old/);
  await box.reprise("forget", "old");
  await box.reprise("forget", "web");
  assert.deepEqual(await sessionsIn(box, "heron", "--all"), ["other", "tree"]);
  assert.equal((await box.run("reprise", ["continue", "old", "--print"])).code, 1);

  box.settings(`[off]\nfolders = ["~/other"]\n`);
  assert.deepEqual(await sessionsIn(box, "heron", "--all"), ["tree"]);
  const input = { hook_event_name: "Stop", session_id: "tree", transcript_path: records.tree.file };
  await box.run("reprise-hook", ["claude-code"], {
    env: { REPRISE: "off" },
    input: JSON.stringify(input),
  });
  assert.deepEqual(await sessionsIn(box, "heron", "--all"), []);
});

test("settings that cannot be read open no folder that they may have shut", async (t) => {
  const { box } = withHerons(t);
  box.settings(`[off\nfolders = ["~/other"]\n`);
  assert.deepEqual(await sessionsIn(box, "heron", "--all"), []);
});

test("a model searches its project, but only the sessions that were followed", async (t) => {
  const { box, records } = withHerons(t);
  for (const id of ["web", "tree", "other"]) await follow(box, id, records[id]);
  const inShell = (...args) =>
    box.run("reprise", ["recall", "heron", ...args], { env: { CLAUDE_CODE_SESSION_ID: "web" } });
  const byTool = async (args) => {
    const params = { name: "recall", arguments: args, _meta: { session: "web" } };
    const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
    const { stdout } = await box.run("reprise", ["mcp", "--host", "claude-code"], { input });
    return JSON.parse(stdout).result.content[0].text;
  };
  const herons = (text) => text.match(/(?<=heron of )\w+/g).sort();
  const wide = await byTool({ query: "heron", project: true });
  assert.deepEqual(herons(wide), ["tree", "web"]);
  assert.deepEqual(herons(await byTool({ query: "heron" })), ["web"]);
  assert.deepEqual(herons((await inShell("--project")).stdout), ["tree", "web"]);
  assert.match((await inShell("--all")).stderr, /does not reach other projects/);
  assert.match((await inShell("--session", "old")).stderr, /no session/);

  const placeIn = async (id) => (await find(box, "heron", "--session", id))[0].place;
  assert.match(await byTool({ around: await placeIn("tree") }), /TOKEN=\*\*\*[^]*heron of tree/);
  for (const id of ["old", "other"])
    assert.match(await byTool({ around: await placeIn(id) }), /nothing at/);
});

test("letter case and normal form do not matter, nor that a script has no spaces", async (t) => {
  const box = new Sandbox(t);
  const filler = "Größe ﬁ ".repeat(500);
  const record = onDisk(box, "s1").say("Begin");
  for (const text of [
    "Проект Ромашка",
    "数据库连接超时",
    "Cafe\u0301 Noe\u0308l",
    "Straße",
    "한글".normalize("NFD"),
  ])
    record.shell("cat", `${filler}\n${text}\n${filler}`);
  appendFileSync(
    record.file,
    '{"type":"assistant","message":{"content":[{"type":"text","text":"\\u03a9\\u03bc\\u03ad\\u03b3\\u03b1"}]}}\n',
  );
  for (const [query, text] of [
    ["ромашка", "Ромашка"],
    ["数据库超时", "数据库连接超时"],
    ["超时的数据库连接", "数据库连接超时"],
    ["CAF\u00c9 no\u00ebl", "Cafe\u0301"],
    ["STRASSE", "Straße"],
    ["한글", "한글".normalize("NFD")],
    ["ΩΜΈΓΑ", "Ωμέγα"],
  ])
    assert.ok((await find(box, query))[0]?.text.includes(text), query);
  assert.deepEqual(await find(box, "网络中断"), []);
});
