// Who may read a credential, change a pin, or reach past the edge of a project.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { hookOf } from "../support/hooks.js";
import { Sandbox, textOf } from "../support/sandbox.js";

const inShellOf = (id) => ({ env: { CLAUDE_CODE_SESSION_ID: id } });

/** A session of Claude Code whose transcript has one prompt. */
async function sessionWith(box, id, cwd, prompt) {
  fs.mkdirSync(cwd, { recursive: true });
  const row = {
    type: "user",
    uuid: "u",
    sessionId: id,
    message: { role: "user", content: prompt },
  };
  const transcript_path = box.write(
    `../.claude/projects/p/${id}.jsonl`,
    `${JSON.stringify(row)}\n`,
  );
  await hookOf(box, "claude-code")("Stop", { session_id: id, cwd, transcript_path });
}

async function mcpRecall(box, query, _meta) {
  const params = { name: "recall", arguments: { query }, _meta };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
  return JSON.parse((await box.run("reprise", ["mcp"], { input })).stdout).result.content[0].text;
}

test("field report 95: a note and a todo are masked on disk and for the next session", async (t) => {
  const box = new Sandbox(t);
  const send = box.session();
  await send("session.message");
  await send("session.activity", { todos: ["Retry with TOKEN=hunter2"] });
  await send("pins.set", { text: "Das Passwort ist Tanne4711", author: "model" });
  await box.reprise("pin", "Fixtures use api_key=test_key_123");
  const own = textOf(await send("session.compacted", { key: "c" }));
  assert.match(own, /Tanne4711[^]*TOKEN=hunter2|TOKEN=hunter2[^]*Tanne4711/);
  assert.doesNotMatch(own, /\*\*\*/);

  await box.reprise("continue", "s1");
  const next = textOf(await box.session("s2")("session.message"));
  assert.match(next, /Das Passwort ist \*\*\*\n.*\*\*\* is not the value/);
  assert.match(next, /TOKEN=\*\*\*/);
  assert.match(next, /api_key=test_key_123/);
  assert.doesNotMatch(box.storedBytes(), /hunter2|tanne4711/i);
});

test("a credential is withdrawn by its value, also after a restart", async (t) => {
  const box = new Sandbox(t);
  await sessionWith(box, "a", box.project, "Deploy with TOKEN=hunter2");
  await box.reprise("stop");
  assert.match(await box.reprise("forget", "a", "--matching", "hunter2"), /Withdrew 1 message/);
});

test("an agent reaches only its own project, and only its own session's credentials", async (t) => {
  const box = new Sandbox(t);
  const other = join(box.home, "other");
  await sessionWith(box, "far", other, "Deploy Globex");
  await sessionWith(box, "near", box.project, "Deploy with TOKEN=nearby1");
  await sessionWith(box, "own", box.project, "Deploy with TOKEN=mine1");
  const run = (args, cwd) => box.run("reprise", args, { ...inShellOf("own"), cwd });

  const { stdout } = await run(["recall", "--project", "Deploy"], other);
  assert.match(stdout, /TOKEN=mine1/);
  assert.match(stdout, /TOKEN=\*\*\*/);
  assert.doesNotMatch(stdout, /Globex|nearby1/);
  for (const args of [
    ["recall", "--session", "far", "Deploy"],
    ["continue", "far", "--print"],
  ])
    assert.match((await run(args)).stderr, /another project/);
  assert.match((await run(["call", "session.list"])).stderr, /only for the user/);
  assert.match((await run(["pin", "--file", box.write("a.md", "A")])).stderr, /only text/);

  assert.match(await mcpRecall(box, "Deploy", { id: "own" }), /TOKEN=mine1/);
  assert.match(await mcpRecall(box, "Deploy", { id: "far" }), /another project/);
  const call = { tool_name: "mcp__reprise__recall", tool_input: { query: "Deploy" } };
  await hookOf(box, "claude-code")("PreToolUse", { session_id: "far", cwd: other, ...call });
  assert.match(await mcpRecall(box, "Deploy"), /TOKEN=\*\*\*/);
});

test("a home folder that is a repository does not make its folders one project", async (t) => {
  const box = new Sandbox(t);
  const [a, b] = ["a", "b"].map((name) => join(box.home, name));
  for (const folder of [a, b, join(box.home, ".git")]) fs.mkdirSync(folder);
  await box.run("reprise", ["pin", "Only here."], { cwd: a });
  assert.match((await box.run("reprise", ["pins"], { cwd: a })).stdout, /Only here/);
  assert.doesNotMatch((await box.run("reprise", ["pins"], { cwd: b })).stdout, /Only here/);
});

test("field report 100: a link in a project may lead to a library, but to no other project", async (t) => {
  const box = new Sandbox(t);
  box.skill("theirs", { root: "../neighbour/.claude/skills" });
  box.skill("beside", { root: ".." });
  box.skill("shared", { root: "../library" });
  const links = {
    ".gemini/skills": "../..",
    ".codex/skills": "../../neighbour",
    ".claude/skills/x": "../../../neighbour/.claude/skills/theirs",
    ".claude/skills/y/SKILL.md": "../../../../neighbour/.claude/skills/theirs/SKILL.md",
    ".agents/skills": "../../library",
  };
  for (const [path, target] of Object.entries(links)) {
    fs.mkdirSync(dirname(join(box.project, path)), { recursive: true });
    fs.symlinkSync(target, join(box.project, path));
  }
  const { skills, problems } = await box.listSkills();
  assert.deepEqual(
    skills.map(({ name }) => name),
    ["shared"],
  );
  assert.match(JSON.stringify(problems), /link to other projects/);
});

test("field report 104: a pin that is not UTF-8 is refused, with the cause", async (t) => {
  const box = new Sandbox(t);
  const bytes = Buffer.from("Gr\xF6\xDFe", "latin1");
  const file = box.write("rules.md", bytes);
  assert.match((await box.run("reprise", ["pin", "--file", file])).stderr, /rules.md.*not UTF-8/);
  assert.match((await box.run("reprise", ["pin", "-"], { input: bytes })).stderr, /not UTF-8/);
  box.write(file, "Größe");
  await box.reprise("pin", "--file", file);
  box.write(file, bytes);
  assert.match(await box.reprise("pins"), /not UTF-8/);
});
