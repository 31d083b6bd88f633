// A session's own surroundings: its host's folders, its repository, and a folder that is renamed.
import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { commitProject } from "../hosts/matrix/pin-reports.js";
import { hookOf } from "../support/hooks.js";
import { count, Sandbox, textOf } from "../support/sandbox.js";

const pinsFor = async (box, id, directory) =>
  textOf(await box.session(id, { directory })("session.message"));

async function addWorktree(box) {
  const worktree = join(box.home, "sibling");
  await commitProject(box);
  assert.equal((await box.run("git", ["worktree", "add", "-q", worktree])).code, 0);
  return worktree;
}

test("field report 25: a session has its own host's folders, whoever started the daemon", async (t) => {
  const box = new Sandbox(t);
  for (const name of ["work", "private"]) box.skill(name, { root: `../${name}/skills` });
  box.env.CODEX_HOME = join(box.home, "work");
  await box.reprise("status");
  box.env.CODEX_HOME = join(box.home, "private");
  const catalog = await hookOf(box, "claude-code")("SessionStart", { source: "startup" });
  assert.deepEqual(catalog.match(/^- \w+/gm), ["- private"]);
  const { skills } = JSON.parse(await box.reprise("skills", "--json"));
  assert.deepEqual(
    skills.map(({ name }) => name),
    ["private"],
  );
});

test("worktrees share their pins, and each has its own copy of a pinned file", async (t) => {
  const box = new Sandbox(t);
  box.write("PLAN.md", "The plan on main.");
  const cwd = await addWorktree(box);
  box.write(join(cwd, "PLAN.md"), "The plan on the branch.");
  await box.reprise("pin", "--file", "PLAN.md");
  assert.equal((await box.run("reprise", ["pin", "Use tabs."], { cwd })).code, 0);
  assert.match(await pinsFor(box, "main", box.project), /The plan on main\.[^]*Use tabs\./);
  assert.match(await pinsFor(box, "branch", cwd), /The plan on the branch\.[^]*Use tabs\./);
});

test("a pin that 0.1.0 stored under a worktree's path arrives, and can be removed", async (t) => {
  const box = new Sandbox(t);
  const worktree = await addWorktree(box);
  await box.reprise("pin", "--name", "old", "Use tabs.");
  await box.killDaemon("SIGTERM");
  const update = `UPDATE pins SET project = '${worktree}'; SELECT changes()`;
  assert.equal((await box.run("sqlite3", [join(box.state, "state.db"), update])).stdout, "1\n");
  for (const [id, directory] of [box.project, worktree].entries())
    assert.equal(count(await pinsFor(box, `s${id}`, directory), "Use tabs."), 1);
  await box.reprise("unpin", "old");
  assert.equal(await pinsFor(box, "later", worktree), "");
});

test("a global pin applies to every project, until it is removed with --global", async (t) => {
  const box = new Sandbox(t);
  await box.reprise("pin", "--global", "--name", "language", "Answer in English.");
  assert.match(await pinsFor(box, "away", box.root), /Answer in English\./);
  assert.match(await box.reprise("pins"), /language +global/);
  assert.deepEqual((await box.client.call("pins.list", { directory: box.project })).pins, []);

  assert.match((await box.run("reprise", ["unpin", "language"])).stderr, /add --global/);
  await box.reprise("unpin", "--global", "language");
  assert.equal(await pinsFor(box, "later", box.root), "");
});

test("field report 35: a session goes on in its renamed folder, with its pins", async (t) => {
  const box = new Sandbox(t);
  const body = box.skill("audit");
  await box.reprise("pin", "Never push to main.");
  await box.session()("skills.load", { name: "audit" });
  const directory = join(box.home, "renamed");
  renameSync(box.project, directory);
  await box.client.call("pins.set", { directory, text: "Use tabs." });
  const text = textOf(
    await box.session("s1", { directory, keep_directory: true })("session.compacted"),
  );
  for (const part of [body, "Never push to main.", "Use tabs.", `Folder: ${directory}/`])
    assert.equal(count(text, part), 1, part);
});
