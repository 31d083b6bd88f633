// The ways in which instructions reach Claude Code's model.
import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { count } from "../../support/sandbox.js";
import * as common from "../matrix/common-ways.js";
import { marksIn } from "../matrix/oracle.js";
import { offered } from "../requests.js";
import { FULL } from "./driver.js";
import { ClaudeCodeTerminal } from "./terminal.js";

const loading =
  (name) =>
  ({ agent }) =>
    agent.say([agent.loadSkill(name)]);
const typing =
  (name, args) =>
  ({ agent }) =>
    agent.invoke(name, args);

/** The first line of a file without front matter is also in the host's list of skills. */
const HEADING = "# Rules\n\n";

/** Writes `.claude/commands/PATH.md`. */
const command = (cell, path, name, words) =>
  cell.box.write(`.claude/commands/${path}.md`, HEADING + cell.text(name, { words }));

/** Writes a plugin with one skill, and returns its folder. */
function plugin(cell, folder, name, skill) {
  cell.box.write(`../${folder}/.claude-plugin/plugin.json`, JSON.stringify({ name }));
  cell.skill(skill, { root: `../${folder}/skills` });
  return join(cell.box.home, folder);
}

const reported = [
  {
    title: "A skill of a monorepo's package",
    row: 23,
    setUp(cell) {
      cell.skill("web", { root: "packages/web/.claude/skills" });
      cell.file = cell.box.write("packages/web/index.js", "export {};\n");
    },
    load: ({ agent, file }) => agent.say([agent.read(file), agent.loadSkill("web")]),
  },
  {
    title: "A skill from `--plugin-dir`",
    row: 23,
    setUp: (cell) => cell.agent.flags.push("--plugin-dir", plugin(cell, "tools", "tools", "tidy")),
    load: loading("tools:tidy"),
  },
  {
    title: "A slash command",
    row: 23,
    setUp: (cell) => command(cell, "land", "land"),
    load: typing("land"),
  },
  {
    title: "A slash command with a namesake in another host",
    row: 24,
    setUp(cell) {
      command(cell, "ship", "ship");
      cell.skill("ship", { root: "../.gemini/skills", text: "other-ship" });
    },
    load: typing("ship"),
    seen: { "other-ship": "never" },
  },
  {
    title: "A namesake in the profile that started the daemon",
    row: 25,
    alone: true,
    async setUp(cell) {
      const { agent, box } = cell;
      const other = { CLAUDE_CONFIG_DIR: join(box.home, "work") };
      cell.skill("deploy", { root: "../work/skills", text: "work-deploy" });
      cell.skill("deploy", { root: "../personal/skills" });
      box.skill("work-only", { root: "../work/skills" });
      box.skill("foreign", { root: ".opencode/skills" });
      agent.configFolder = box.env.CLAUDE_CONFIG_DIR = join(box.home, "personal");
      await box.run("reprise", ["call", "daemon.info"], { env: other });
      assert.ok(box.daemonPid);
    },
    load: loading("deploy"),
    seen: { "work-deploy": "never" },
    check({ requests, after, box }) {
      for (const request of [requests[0], after]) {
        assert.deepEqual(offered(request, ["foreign", "work-only"]), ["foreign"]);
        assert.ok(!request.text.includes(join(box.home, "work/")), "the other profile is named");
      }
    },
  },
  {
    title: "A typed skill with `$ARGUMENTS` and its folder filled in",
    row: 26,
    setUp: (cell) =>
      cell.skill("fix-issue", { words: ["fix issue $ARGUMENTS", "see ${CLAUDE_SKILL_DIR}/a.md"] }),
    load: typing("fix-issue", "4711"),
    check(cell) {
      assert.match(cell.before.text, /fix issue 4711\]/);
      // Without a resume the host restores it, with a warning of its own.
      if (cell.mode === "resumed") assert.match(cell.surroundings("fix-issue"), /earlier request/i);
    },
  },
  {
    title: "A skill of an installed plugin",
    row: 27,
    reportedIn: "live",
    alone: true,
    setUp(cell) {
      plugin(cell, "market/kit", "kit", "lint");
      const plugins = [{ name: "kit", source: "./kit" }];
      const market = { name: "local", owner: { name: "Tests" }, plugins };
      cell.box.write("../market/.claude-plugin/marketplace.json", JSON.stringify(market));
    },
    async load({ agent, box }) {
      await agent.run("plugin", "marketplace", "add", join(box.home, "market"));
      await agent.run("plugin", "install", "kit@local");
      await agent.say([agent.loadSkill("kit:lint")]);
    },
    async check(cell) {
      await cell.agent.say();
      const [later] = await cell.agent.say();
      assert.equal(
        marksIn(later.text, "lint").length,
        cell.texts.get("lint").length,
        "lines, two messages later",
      );
      const { compactions } = await cell.json("history");
      assert.deepEqual(compactions[0].missing, []);
    },
  },
  {
    title: "A typed skill with `context: fork`",
    row: 30,
    setUp: (cell) => cell.skill("survey", { context: "fork" }),
    load: typing("survey"),
    seen: { survey: "elsewhere" },
  },
  {
    title: "A skill that a subagent starts with",
    row: 30,
    setUp(cell) {
      cell.skill("preloaded");
      const header = "---\nname: helper\ndescription: Helps.\nskills: [preloaded]\n---\n";
      cell.box.write(".claude/agents/helper.md", `${header}You help.\n`);
    },
    ...common.inSubagent((agent) => agent.subagent([agent.filler(), agent.full()], "helper")),
    check: ({ requests }) => assert.deepEqual(marksIn(requests.at(-1).text, "preloaded"), []),
  },
  { ...common.rewoundLoad, modes: ["resumed"] },
  {
    ...common.rewoundLoad,
    modes: ["live"],
    row: undefined,
    make: () => new ClaudeCodeTerminal(),
    impossible:
      "Until it is restarted, Claude Code itself restores a skill whose load was rewound.",
  },
  { ...common.rewoundRead, reportedIn: "live" },
  {
    title: '"Summarize from here"',
    row: 31,
    make: () => new ClaudeCodeTerminal(),
    modes: ["live"],
    setUp(cell) {
      for (const name of ["above", "below"]) cell.skill(name);
      cell.file = cell.skill("read-above", { root: ".opencode/skills" });
    },
    async load({ agent, box, connect, file }) {
      if (connect) await box.reprise("pin", "Never push to main.");
      await agent.say([agent.loadSkill("above"), agent.read(file)]);
      await agent.say([agent.loadSkill("below")]);
    },
    compact: async ({ agent }) => [...(await agent.summarizeLastTurn()), ...(await agent.say())],
    except: { above: "doubledByHost" },
    check({ after }) {
      assert.equal(count(after.text, "Never push to main."), 1, "copies of the pin");
      assert.equal(count(after.text, "<available-skills>"), 1, "copies of the catalog");
    },
  },
  common.renamedProject,
  {
    title: "A skill in a group folder",
    row: 37,
    setUp: (cell) => (cell.file = cell.skill("grouped", { root: ".claude/skills/team" })),
    load: ({ agent, file }) => agent.say([agent.read(file)]),
    check({ requests, file }) {
      assert.deepEqual(offered(requests[0], ["grouped"]), ["grouped"]);
      assert.ok(
        requests[0].text.includes(file),
        "the Skill tool cannot load it: it needs its file",
      );
    },
  },
];

const skills = [
  {
    title: "A skill longer than the host restores",
    setUp: (cell) => cell.skill("handbook", { size: 40_000 }),
    load: loading("handbook"),
  },
  {
    title: "A skill from `--add-dir`",
    setUp(cell) {
      cell.skill("added", { root: "../library/.claude/skills" });
      cell.agent.flags.push("--add-dir", join(cell.box.home, "library"));
    },
    load: loading("added"),
  },
  {
    title: "A skill whose name is not its folder's",
    setUp: (cell) =>
      cell.box.write(
        ".claude/skills/folder/SKILL.md",
        `---\nname: titled\ndescription: Has a name.\n---\n${cell.text("titled")}\n`,
      ),
    load: loading("titled"),
  },
  {
    title: "A skill without front matter",
    setUp: (cell) => cell.box.write(".claude/skills/bare/SKILL.md", HEADING + cell.text("bare")),
    load: loading("bare"),
  },
  {
    title: "A skill with a command's output filled in",
    setUp: (cell) => cell.skill("status", { words: ["stay on !`echo main` for now"] }),
    load: loading("status"),
    check: ({ before }) => assert.match(before.text, /stay on main for now/),
  },
  {
    title: "A namespaced command with numbered arguments",
    setUp: (cell) => command(cell, "git/sync", "sync", ["merge $0 into $1"]),
    load: typing("git:sync", "topic main"),
    check: ({ before }) => assert.match(before.text, /merge topic into main/),
  },
  {
    title: "A command that the model loads",
    setUp: (cell) => command(cell, "triage", "triage"),
    load: loading("triage"),
  },
  {
    title: "An MCP server's prompt",
    setUp(cell) {
      const server = fileURLToPath(new URL("prompt-server.js", import.meta.url));
      const args = [server, cell.box.write("../review.md", cell.text("review"))];
      const servers = { mcpServers: { prompts: { command: "node", args } } };
      cell.agent.flags.push(`--mcp-config=${JSON.stringify(servers)}`);
    },
    load: typing("mcp__prompts__review"),
  },
  {
    title: "Two namesakes, both loaded",
    setUp(cell) {
      cell.skill("style");
      cell.skill("style", { root: "packages/api/.claude/skills", text: "api-style" });
      cell.file = cell.box.write("packages/api/index.js", "export {};\n");
    },
    load: ({ agent, file }) =>
      agent.say([
        agent.loadSkill("style"),
        agent.read(file),
        agent.loadSkill("packages/api:style"),
      ]),
  },
  {
    title: "A skill that is loaded twice",
    setUp: (cell) => cell.skill("again"),
    load: ({ agent }) => agent.say([agent.loadSkill("again"), agent.loadSkill("again")]),
  },
  {
    title: "A one-shot skill whose turn has ended",
    setUp: (cell) => cell.skill("release", { "disable-model-invocation": true }),
    load: typing("release", "v2"),
    except: { release: "oneShot" },
    check({ after, mode }) {
      // Without a resume the host restores it by itself.
      if (mode === "resumed") assert.deepEqual(marksIn(after.text, "release"), []);
    },
  },
  {
    title: "A load in the last turn",
    modes: ["live"],
    setUp: (cell) => cell.skill("latest"),
    load: ({ agent }) => agent.say(agent.filler()),
    compact: ({ agent }) => agent.say([{ ...agent.loadSkill("latest"), tokens: FULL }]),
    seen: { latest: "lastTurn" },
    except: { latest: "doubledByHost" },
  },
  {
    title: "A load in the last turn but one",
    setUp: (cell) => (cell.file = cell.skill("recent")),
    load: ({ agent }) => agent.say(agent.filler()),
    compact: ({ agent, file }) => agent.say([agent.read(file), agent.full()]),
  },
  {
    title: "A read in the last turn",
    setUp: (cell) => (cell.file = cell.skill("just-read")),
    load: ({ agent }) => agent.say(agent.filler()),
    compact: ({ agent, file }) => agent.say([{ ...agent.read(file), tokens: FULL }]),
    seen: { "just-read": "lastTurn" },
  },
  {
    title: "A skill that a subagent reads",
    setUp: (cell) => cell.skill("side"),
    ...common.inSubagent((agent) =>
      agent.subagent([
        agent.shell("cat .claude/skills/side/SKILL.md"),
        agent.filler(),
        agent.full(),
      ]),
    ),
  },
];

const reads = [
  {
    title: "Reads of ranges that add up",
    setUp: (cell) => (cell.file = cell.skill("paged", { size: 3000 })),
    load: ({ agent, file }) =>
      agent.say([30, 1, 55].map((offset) => agent.read(file, { offset, limit: 30 }))),
  },
  {
    title: "A read of one range",
    setUp: (cell) => (cell.file = cell.skill("skimmed", { size: 3000 })),
    load: ({ agent, file }) => agent.say([agent.read(file, { offset: 20, limit: 10 })]),
    seen: { skimmed: "part" },
  },
  {
    title: "A skill's file, mentioned with `@`",
    setUp: (cell) => cell.skill("mentioned"),
    load: ({ agent }) =>
      agent.say([], { prompt: "Follow @.claude/skills/mentioned/SKILL.md now." }),
  },
  {
    title: "Output that was cut, and then read from the host's copy",
    setUp: (cell) => (cell.file = cell.skill("saved", { size: 32_000 })),
    load({ agent, file }) {
      const args = ({ text }) => ({ file_path: /Full output saved to: (\S+)/.exec(text)[1] });
      return agent.say([agent.shell(`cat ${file}`), { tool: "Read", args }]);
    },
  },
  {
    title: "A subfolder's instruction file",
    setUp(cell) {
      cell.box.write("docs/CLAUDE.md", cell.text("docs-rules"));
      cell.file = cell.box.write("docs/index.md", "Index\n");
    },
    load: ({ agent, file }) => agent.say([agent.read(file)]),
  },
  {
    title: "A subfolder's instruction file, and five newer files",
    setUp(cell) {
      const rules = cell.box.write("old/CLAUDE.md", cell.text("old-rules"));
      cell.files = ["old/a", ..."bcdef"].map((name) => cell.box.write(`${name}.txt`, "Text\n"));
      for (const file of [rules, cell.files[0]]) utimesSync(file, 1e9, 1e9);
    },
    load: ({ agent, files }) => agent.say(files.map((file) => agent.read(file))),
  },
];

export default [
  common.plainSkill,
  ...reported,
  ...common.shellReads,
  ...skills,
  ...reads,
  ...common.moreShellReads,
  common.truncatedOutput,
  common.referenceFile,
  common.editedAfterLoad,
  common.linkedSkill,
  common.unloadedSkill,
  common.forkedSession,
];
