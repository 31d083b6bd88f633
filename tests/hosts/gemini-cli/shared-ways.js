// Ways and checks that Gemini CLI and OpenCode share: their drivers have the same methods for them.
import { join } from "node:path";
import * as common from "../matrix/common-ways.js";
import { assertOnce, commitProject } from "../matrix/pin-reports.js";
import { TODOS } from "../work.js";

/** Skills that no other host may be offered: one built into Codex, and an explicit-only one. */
export function writeCodexOnlySkills(box) {
  const root = join(box.home, ".codex/skills");
  box.skill("installer", { root: join(root, ".system") });
  box.skill("explicit", { root });
  const policy = "policy:\n  allow_implicit_invocation: false\n";
  box.write(join(root, "explicit/agents/openai.yaml"), policy);
  box.skill("ordinary", { root });
}

export const inSubagent = {
  title: "A skill that only a subagent loads",
  row: 30,
  setUp: (cell) => cell.skill("delegated"),
  load: ({ agent }) => agent.say([agent.subagent([agent.loadSkill("delegated")])]),
  seen: { delegated: "elsewhere" },
};

/** Neither host resumes a session from another folder by itself. */
export const renamed = {
  title: common.renamedProject.title,
  row: 35,
  reportedIn: "live",
  async setUp(cell) {
    await commitProject(cell.box);
    for (const name of ["unmoved", "moved"]) cell.skill(name);
  },
  async load({ agent, box, connect }) {
    await agent.say([agent.loadSkill("unmoved")]);
    await agent.renameProject(join(box.home, "renamed"));
    if (connect) await box.reprise("pin", "Mind the new folder.");
    await agent.say([agent.loadSkill("moved")]);
  },
  check: ({ after }) => assertOnce(after, "Mind the new folder."),
};

/** `work` is the host's steps that leave a half-done todo list, with these `settings`. */
export const forked = (work, settings) => ({
  title: "A fork of a session with a pin and todos",
  row: 41,
  reportedIn: "live",
  setUp: (cell) => (cell.skill("inherited"), settings),
  alone: Boolean(settings),
  async load({ agent, box, connect }) {
    await agent.say([agent.loadSkill("inherited"), work(agent)]);
    if (connect) await box.reprise("pin", "--session", agent.sessionId, "Use tabs here.");
    await agent.fork();
    await agent.say();
  },
  check: ({ after }) =>
    assertOnce(after, "Use tabs here.", `[${TODOS[1][1]}] ${TODOS[1][0]}`, "1 completed"),
});

/** `lines(first, last)` gives the arguments of a ranged read. */
export const fileReads = (lines) => [
  {
    title: "The tool that reads files",
    setUp: (cell) => cell.skill("opened"),
    load: ({ agent }) => agent.say([agent.read(`${agent.skillRoot}/opened/SKILL.md`)]),
  },
  {
    title: "Reads of ranges that add up",
    setUp: (cell) => cell.skill("halves", { size: 1500 }),
    load: ({ agent }) =>
      agent.say(
        [lines(1, 20), lines(18, 60)].map((it) =>
          agent.read(`${agent.skillRoot}/halves/SKILL.md`, it),
        ),
      ),
  },
  {
    title: "A read of one range",
    setUp: (cell) => cell.skill("excerpt", { size: 1500 }),
    load: ({ agent }) =>
      agent.say([agent.read(`${agent.skillRoot}/excerpt/SKILL.md`, lines(10, 20))]),
    seen: { excerpt: "part" },
  },
];

/** `name` is the host's file of instructions for a folder. */
export const folderInstructions = (name) => [
  {
    title: "The project's instruction file",
    setUp: (cell) => cell.box.write(name, cell.text("root")),
    load: ({ agent }) => agent.say(),
  },
  {
    title: "A subfolder's instruction file",
    setUp(cell) {
      cell.box.write(`web/${name}`, cell.text("nested"));
      cell.box.write("web/index.html", "<p>Hello</p>\n");
    },
    load: ({ agent }) => agent.say([agent.read("web/index.html")]),
  },
];

export const otherLoads = [
  {
    title: "A skill whose name is not its folder's",
    setUp: (cell) =>
      cell.box.write(
        `${cell.agent.skillRoot}/v2/SKILL.md`,
        `---\nname: migrate\ndescription: Migrates.\n---\n\n${cell.text("migrate")}\n`,
      ),
    load: ({ agent }) => agent.say([agent.loadSkill("migrate")]),
  },
  {
    title: "A skill whose file changes after the host has read it",
    setUp: (cell) => cell.skill("stale"),
    async load(cell) {
      await cell.agent.say();
      cell.skill("stale", { text: "rewritten" });
      await cell.agent.say([cell.agent.loadSkill("stale")]);
    },
    seen: { rewritten: "never" },
  },
  {
    title: "A skill that the user invokes",
    setUp: (cell) => cell.skill("critique"),
    load: ({ agent }) => agent.invoke("critique", "the parser"),
  },
  ...common.moreShellReads,
  common.referenceFile,
  common.editedAfterLoad,
  common.linkedSkill,
  common.unloadedSkill,
  common.forkedSession,
  {
    title: "A load in the last turn",
    setUp: (cell) => cell.skill("late"),
    load: ({ agent }) => agent.say(),
    compact: ({ agent }) =>
      agent.say([agent.filler(), { ...agent.loadSkill("late"), tokens: agent.full()[0].tokens }]),
    seen: { late: "lastTurn" },
  },
];
