// The ways in which instructions reach Codex's model.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import * as common from "../matrix/common-ways.js";
import { offered } from "../requests.js";
import { callOf, DirectCodex, FULL } from "./driver.js";

const mentioning =
  (name) =>
  ({ agent }) =>
    agent.invoke(name);

function writePlugin(cell) {
  const plugins = [{ name: "kit", source: { source: "local", path: "./kit" } }];
  const write = (path, value) => cell.box.write(`../market/${path}`, JSON.stringify(value));
  write(".agents/plugins/marketplace.json", { name: "local", plugins });
  write("kit/.codex-plugin/plugin.json", { name: "kit", version: "1.0.0" });
  cell.skill("lint", { root: "../market/kit/skills" });
  // With plugins on, Codex tries to fetch its curated ones. Nothing can listen on port 0.
  Object.assign(cell.box.env, { https_proxy: "http://127.0.0.1:0" });
  return { "features.plugins": true, "features.remote_plugin": false };
}

async function installPlugin({ agent, box }) {
  await agent.run("plugin", "marketplace", "add", join(box.home, "market"));
  await agent.run("plugin", "add", "kit@local");
}

const reported = [
  {
    title: "A namesake in the profile that started the daemon",
    row: 25,
    alone: true,
    async setUp(cell) {
      const { agent, box } = cell;
      cell.skill("deploy", { root: "../work/skills", text: "work-deploy" });
      cell.skill("deploy", { root: "../personal/skills" });
      box.skill("work-only", { root: "../work/skills" });
      box.skill("foreign", { root: ".opencode/skills" });
      agent.configFolder = box.env.CODEX_HOME = join(box.home, "personal");
      agent.configFile = join(agent.configFolder, "config.toml");
      const env = { CODEX_HOME: join(box.home, "work") };
      await box.run("reprise", ["call", "daemon.info"], { env });
      assert.ok(box.daemonPid);
    },
    load: mentioning("deploy"),
    seen: { "work-deploy": "never" },
    check({ requests, after }) {
      for (const request of [requests[0], after]) {
        assert.deepEqual(offered(request, ["foreign", "work-only"]), ["foreign"]);
      }
    },
  },
  {
    title: "A skill of an installed plugin",
    row: 28,
    alone: true,
    setUp: writePlugin,
    async load(cell) {
      await installPlugin(cell);
      await cell.agent.invoke("kit:lint");
    },
  },
  common.reviewedPack,
  common.rewoundLoad,
  common.renamedProject,
  {
    title: "One of two namesakes, the other disabled by path",
    row: 39,
    alone: true,
    setUp(cell) {
      cell.disabled = cell.skill("pair", { text: "disabled-pair" });
      cell.skill("pair", { root: "../.agents/skills" });
    },
    load({ agent, disabled }) {
      appendFileSync(
        agent.configFile,
        `[[skills.config]]\npath = "${disabled}"\nenabled = false\n`,
      );
      return agent.invoke("pair");
    },
    seen: { "disabled-pair": "never" },
  },
];

const mentions = [
  {
    title: "A mention of a long skill",
    setUp: (cell) => cell.skill("handbook", { size: 40_000 }),
    load: mentioning("handbook"),
  },
  {
    title: "An explicit-only skill",
    setUp(cell) {
      cell.skill("explicit");
      const policy = "policy:\n  allow_implicit_invocation: false\n";
      cell.box.write(".agents/skills/explicit/agents/openai.yaml", policy);
    },
    load: mentioning("explicit"),
  },
  {
    title: "A skill whose name is not its folder's",
    setUp: (cell) =>
      cell.box.write(
        ".agents/skills/folder/SKILL.md",
        `---\nname: titled\ndescription: Has a name.\n---\n${cell.text("titled")}\n`,
      ),
    load: mentioning("titled"),
  },
  {
    title: "A skill in a group folder",
    setUp: (cell) => cell.skill("grouped", { root: ".agents/skills/team" }),
    load: mentioning("grouped"),
  },
  {
    title: "A skill of a monorepo's package",
    alone: true,
    setUp(cell) {
      cell.skill("web", { root: "packages/web/.agents/skills" });
      cell.agent.directory = join(cell.box.project, "packages/web");
    },
    load: mentioning("web"),
  },
  {
    title: "Two namesakes, both loaded",
    setUp(cell) {
      const home = { root: "../.agents/skills", text: "home-style" };
      cell.files = [cell.skill("style"), cell.skill("style", home)];
    },
    load: ({ agent, files }) =>
      agent.say([], { prompt: files.map((file) => `[$style](${file})`).join(" and ") }),
  },
  {
    title: "A mention that two namesakes make ambiguous",
    setUp(cell) {
      cell.skill("twin");
      cell.skill("twin", { root: "../.agents/skills", text: "home-twin" });
    },
    load: mentioning("twin"),
    seen: { twin: "never", "home-twin": "never" },
  },
  {
    title: "A skill that is loaded twice",
    setUp: (cell) => cell.skill("again"),
    load: ({ agent }) => agent.invoke("again", "", [agent.loadSkill("again")]),
  },
  {
    title: "A mention in the prompt that causes the compaction",
    modes: ["live"],
    setUp: (cell) => cell.skill("prompted"),
    load: ({ agent }) => agent.say([agent.filler(), { tokens: FULL }]),
    compact: ({ agent }) => agent.invoke("prompted"),
    seen: { prompted: "lastTurn" },
  },
];

const reads = [
  {
    title: "A load in the last turn",
    setUp: (cell) => cell.skill("latest"),
    load: ({ agent }) => agent.say(),
    compact: ({ agent }) => agent.say([{ ...agent.loadSkill("latest"), tokens: FULL }]),
  },
  {
    title: "A skill without front matter",
    setUp: (cell) => cell.box.write(".agents/skills/bare/SKILL.md", cell.text("bare")),
    load: ({ agent }) => agent.say([agent.loadSkill("bare")]),
  },
  {
    title: "A read in the tool's `workdir`",
    setUp: (cell) => cell.skill("local"),
    load({ agent, box }) {
      const workdir = join(box.project, ".agents/skills/local");
      return agent.say([agent.use("exec_command", { cmd: "cat SKILL.md", workdir })]);
    },
  },
  ...common.scriptedReads((file) => callOf("exec_command", { cmd: `cat ${file}` })),
  {
    title: "A script's output that is cut only in the request",
    row: 78,
    setUp: (cell) => cell.skill("oversize", { size: 70_000 }),
    load: ({ agent }) => agent.say([agent.loadSkill("oversize")]),
    seen: { oversize: "part" },
    alone: true,
  },
  {
    ...common.plainSkill,
    title: "A model that calls its tools directly",
    make: () => new DirectCodex(),
  },
  {
    title: "A plugin's skill that the model reads",
    alone: true,
    setUp: writePlugin,
    async load(cell) {
      await installPlugin(cell);
      const cache = join(cell.agent.configFolder, "plugins/cache");
      await cell.agent.say([cell.agent.shell(`cat ${cache}/local/kit/1.0.0/skills/lint/SKILL.md`)]);
    },
  },
  {
    title: "A skill that a subagent reads",
    setUp: (cell) => cell.skill("side"),
    ...common.inSubagent((agent) => agent.subagent([agent.loadSkill("side"), agent.full()])),
    impossible:
      "No hook that can add text runs between a subagent's compaction and its next request.",
  },
];

export default [
  common.plainSkill,
  ...reported,
  ...common.shellReads,
  ...mentions,
  ...reads,
  ...common.moreShellReads,
  common.truncatedOutput,
  common.referenceFile,
  common.editedAfterLoad,
  common.linkedSkill,
  common.unloadedSkill,
  common.forkedSession,
];
