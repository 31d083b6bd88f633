import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Sandbox, SOURCE, textOf } from "../support/sandbox.js";

const names = async (box, params) => (await box.listSkills(params)).skills.map(({ name }) => name);

function link(box, target, path) {
  fs.mkdirSync(dirname(join(box.project, path)), { recursive: true });
  fs.symlinkSync(target, join(box.project, path));
}

test("every location is searched, in the contract's order", async (t) => {
  const box = new Sandbox(t);
  box.settings('skills.paths = ["~/extra"]');
  const plugins = { "tools@market": { installPath: join(box.home, "plugin") } };
  box.write("../.claude/plugins/installed_plugins.json", JSON.stringify({ version: 1, plugins }));
  const places = [
    ["sub/.gemini/skills", "gemini-project"],
    [".opencode/skills", "project"],
    [".claude/skills", "claude-project"],
    [".agents/skills", "agents-project"],
    [".codex/skills", "codex-project"],
    [".pi/skills", "pi-project"],
    ["../extra", "paths"],
    ["../.config/opencode/skills", "user"],
    ["../.claude/skills", "claude-user"],
    ["../.agents/skills", "agents-user"],
    ["../.codex/skills", "codex-user"],
    ["../.gemini/skills", "gemini-user"],
    ["../.pi/agent/skills", "pi-user"],
    ["../.local/share/lectic/skills", "lectic"],
    ["../plugin/skills", "claude-plugins"],
  ];
  for (const [root, source] of places) box.skill("same", { root, body: `From ${source}.` });
  box.skill("above-the-git-root", { root: "../.opencode/skills" });

  const directory = join(box.project, "sub");
  const { skills, hidden, problems } = await box.listSkills({ directory });
  assert.deepEqual(
    [...skills, ...hidden].map((it) => it.source),
    places.map(([, source]) => source),
  );
  assert.equal(skills[0].warnings.length, places.length - 1);
  assert.equal(hidden[0].reason, `shadowed by ${skills[0].path}`);
  assert.deepEqual(problems, []);

  const load = async (name) =>
    textOf(await box.session("s", { directory })("skills.load", { name }));
  assert.match(await load("SAME"), /From gemini-project/);
  assert.match(await load("claude-user:same"), /From claude-user/);
  assert.match(await load("tools:same"), /From claude-plugins/);
});

test("a variable that moves a host's folder is honoured", async (t) => {
  const box = new Sandbox(t);
  const folders = { CLAUDE_CONFIG_DIR: "", CODEX_HOME: "", GEMINI_CLI_HOME: ".gemini" };
  for (const [variable, below] of Object.entries(folders)) {
    box.env[variable] = join(box.root, variable);
    box.skill(variable.toLowerCase(), { root: join(box.root, variable, below, "skills") });
  }
  assert.deepEqual(
    (await box.listSkills()).skills.map(({ source }) => source),
    ["claude-user", "codex-user", "gemini-user"],
  );
});

test("parents are searched only up to a git root", async (t) => {
  const box = new Sandbox(t);
  box.skill("top");
  const directory = join(box.project, "a/b");
  fs.mkdirSync(directory, { recursive: true });
  assert.deepEqual(await names(box, { directory }), ["top"]);
  fs.rmdirSync(join(box.project, ".git"));
  assert.deepEqual(await names(box, { directory }), []);
});

test("Claude Code's plugins count when installed, enabled and in scope", async (t) => {
  const box = new Sandbox(t);
  const cache = join(box.home, ".claude/plugins/cache");
  const installed = (name, fields) => {
    box.skill(name, { root: join(cache, name, "skills") });
    return [{ scope: "user", installPath: join(cache, name), ...fields }];
  };
  installed("leftover");
  const plugins = {
    "on@m": installed("on"),
    "off@m": installed("off"),
    "here@m": installed("here", { scope: "project", projectPath: box.project }),
    "away@m": installed("away", { scope: "local", projectPath: "/nowhere" }),
    "cut@m": installed("cut"),
  };
  box.skill("another-plugins", { root: join(cache, "cut/skills") });
  box.skill("custom", { root: join(cache, "on/more") });
  box.write(join(cache, "on/.claude-plugin/plugin.json"), '{"skills": "./more"}');
  const market = { plugins: [{ name: "cut", skills: ["./skills/cut"] }] };
  box.write(
    join(cache, "../marketplaces/m/.claude-plugin/marketplace.json"),
    JSON.stringify(market),
  );
  const file = box.write(
    join(cache, "../installed_plugins.json"),
    JSON.stringify({ version: 2, plugins }),
  );
  box.write("../.claude/settings.json", '{"enabledPlugins": {"on@m": true, "off@m": false}}');
  assert.deepEqual(await names(box), ["custom", "cut", "here", "on"]);

  box.write(".claude/settings.local.json", '{"enabledPlugins": {"on@m": false, "off@m": true}}');
  assert.deepEqual(await names(box), ["cut", "here", "off"]);
  box.write(file, "{broken");
  assert.deepEqual(
    (await box.listSkills()).problems.map(({ path }) => path),
    [file],
  );
});

test("field report 14: the scan ends, each skill is there once, and the broken are reported", async (t) => {
  const box = new Sandbox(t);
  box.skill("real");
  box.skill("example", { root: ".agents/skills/real/examples" });
  box.skill("deep", { root: ".agents/skills/1/2/3" });
  box.skill("too-deep", { root: ".agents/skills/1/2/3/4" });
  box.skill("dependency", { root: ".agents/skills/node_modules" });
  box.skill("linked-folder", { root: "store" });
  box.write("store/file.md", "---\ndescription: d\n---\n");
  box.write(".agents/skills/lower/skill.md", "---\ndescription: d\n---\n");
  box.write(".agents/skills/empty/SKILL.md", "---\n---\nBody");
  box.write(".agents/skills/huge/SKILL.md", `---\ndescription: d\n---\n${"x".repeat(1 << 20)}`);
  link(box, "../../store/linked-folder", ".agents/skills/linked-folder");
  link(box, "../../../store/file.md", ".agents/skills/linked-file/SKILL.md");
  link(box, "real", ".agents/skills/alias");
  link(box, "..", ".agents/skills/1/cycle");
  link(box, "loop", ".agents/skills/loop");
  link(box, "nowhere", ".agents/skills/dangling/SKILL.md");
  link(box, "../.agents/skills", ".claude/skills");
  fs.mkdirSync(join(box.project, ".agents/skills/fifo"));
  await box.run("mkfifo", [".agents/skills/fifo/SKILL.md"]);

  const { skills, problems, hidden } = await box.listSkills();
  assert.deepEqual(
    skills.map(({ name }) => name),
    ["deep", "linked-file", "linked-folder", "lower", "real"],
  );
  assert.deepEqual(hidden, []);
  assert.deepEqual(
    problems
      .map(({ path, reason }) => `${path.split("/skills/")[1]} ${reason.split(":")[0]}`)
      .sort(),
    [
      "dangling/SKILL.md broken symlink",
      "empty/SKILL.md the front matter has no description",
      "fifo/SKILL.md not a regular file",
      "huge/SKILL.md too large",
      "loop broken symlink",
    ],
  );
  await assert.rejects(
    box.session()("skills.load", { name: "empty" }),
    /not usable: .*no description/,
  );
});

test("a change on disk is in the very next answer", async (t) => {
  const box = new Sandbox(t);
  const described = async () => (await box.listSkills()).skills.map((it) => it.description).join();
  const path = (name) => join(box.project, name);
  assert.equal(await described(), "");

  const steps = [
    ["created", () => box.skill("a", { description: "created" })],
    ["edited", () => box.skill("a", { description: "edited" })],
    ["", () => fs.renameSync(path(".agents"), path("moved"))],
    ["edited", () => link(box, "moved", ".agents")],
    ["behind", () => box.skill("a", { root: "moved/skills", description: "behind" })],
    ["", () => fs.rmSync(path("moved"), { recursive: true })],
    ["anew", () => box.skill("a", { root: "moved/skills", description: "anew" })],
    ["anew", () => link(box, path("target.md"), "moved/skills/b/SKILL.md")],
    ["anew,target", () => box.write("target.md", "---\ndescription: target\n---\n")],
    ["anew,in place", () => box.write("target.md", "---\ndescription: in place\n---\n")],
    [
      "anew,renamed",
      () => fs.renameSync(box.write("t", "---\ndescription: renamed\n---\n"), path("target.md")),
    ],
    ["renamed", () => box.settings('skills.exclude = ["a"]')],
  ];
  for (const [expected, change] of steps) {
    change();
    assert.equal(await described(), expected, change.toString());
  }
});

test("only a skill that has changed is read again", async (t) => {
  const box = new Sandbox(t);
  box.skill("big", { size: 500_000 });
  await box.listSkills();
  const bytesRead = () =>
    Number(/rchar: (\d+)/.exec(fs.readFileSync(`/proc/${box.daemonPid}/io`))[1]);
  const before = bytesRead();
  box.write("source.c", "");
  assert.deepEqual(await names(box), ["big"]);
  assert.ok(bytesRead() - before < 100_000);
  box.skill("small");
  assert.deepEqual(await names(box), ["big", "small"]);
  box.skill("small", { name: "tiny" });
  assert.deepEqual(await names(box), ["big", "tiny"]);
  await box.session()("session.compacted");
  assert.ok(bytesRead() - before < 100_000);
  box.skill("big", { name: "large", size: 500_000 });
  assert.deepEqual(await names(box), ["large", "tiny"]);
  assert.ok(bytesRead() - before > 500_000);
});

test("skills.read gives text from inside the skill's folder only", async (t) => {
  const box = new Sandbox(t);
  box.skill("kit");
  box.write(".agents/skills/kit/docs/guide.md", "The guide.");
  box.write(".agents/skills/kit/logo.png", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]));
  box.write(".agents/skills/kit-two/secret", "secret");
  link(box, "../kit-two", ".agents/skills/kit/out");
  link(box, "docs/guide.md", ".agents/skills/kit/in");
  const read = (file) =>
    box.client.call("skills.read", { directory: box.project, name: "kit", file });

  for (const file of ["docs/guide.md", "in", "docs/../in"]) {
    assert.deepEqual(await read(file), { text: "The guide." });
  }
  for (const file of [
    "../kit-two/secret",
    "out/secret",
    "none/../out/secret",
    "/etc/passwd",
    "docs",
    "logo.png",
  ]) {
    await assert.rejects(read(file), { code: -32602, message: /^file: / });
  }
  await assert.rejects(read("docs/guid.md"), { suggestions: ["docs/guide.md"] });
});

const REAL = join(SOURCE, "../shared/skills/real-skills.jsonl");
const skip = !fs.existsSync(REAL) && "../shared/skills/real-skills.jsonl is not here";

test("every usable public SKILL.md loads, and the rest are reported", { skip }, async (t) => {
  const box = new Sandbox(t);
  const rows = fs.readFileSync(REAL, "utf8").trim().split("\n").map(JSON.parse);
  const collapsed = (text) => text?.trim().replace(/\s+/g, " ");
  for (const [index, row] of rows.entries()) {
    const directory = join(box.root, `p${index}`);
    const path = box.write(
      join(directory, ".agents/skills", row.path.split("/").at(-2), "SKILL.md"),
      row.text,
    );
    const { skills, problems } = await box.listSkills({ directory });
    if (row.class === "unusable") {
      assert.deepEqual([skills, problems.map((it) => it.path)], [[], [path]]);
      assert.match(problems[0].reason, /no front matter/);
      continue;
    }
    assert.deepEqual([skills.map(({ name }) => name), problems], [[row.name], []], row.path);
    const right = [row.description, row.description_as_written].map(collapsed);
    assert.ok(
      right.includes(collapsed(skills[0].description)),
      `${row.path}: ${skills[0].description}`,
    );
  }
  t.diagnostic(`${rows.length} files`);
});
