// The ways in which instructions reach the model of Copilot CLI.
import * as common from "../matrix/common-ways.js";

const invoking =
  (name) =>
  ({ agent }) =>
    agent.invoke(name);

/** Copilot quotes the newest skill by itself, so another is loaded after the one that is judged. */
const behindAnother = (way) => ({
  ...way,
  async setUp(cell) {
    cell.newest = `after-${way.title.toLowerCase().replace(/[^a-z]+/g, "-")}-x`.slice(0, 60);
    cell.skill(cell.newest);
    return way.setUp(cell);
  },
  async load(cell) {
    await way.load(cell);
    await cell.agent.say([cell.agent.loadSkill(cell.newest)]);
  },
});

const inFolder = (title, name, root) =>
  behindAnother({
    title,
    setUp: (cell) => cell.skill(name, { root }),
    load: ({ agent }) => agent.say([agent.loadSkill(name)]),
  });

const loads = [
  inFolder("A user's skill", "personal", "../.copilot/skills"),
  inFolder("A skill in a group folder", "grouped", ".github/skills/team"),
  behindAnother({
    title: "A long skill that the user invokes",
    setUp: (cell) => cell.skill("handbook", { size: 40_000 }),
    load: invoking("handbook"),
  }),
  behindAnother({
    title: "A skill that is loaded twice",
    setUp: (cell) => cell.skill("again"),
    async load({ agent }) {
      await agent.invoke("again");
      await agent.say([agent.filler(), agent.full()]);
      await agent.say([agent.loadSkill("again")]);
    },
    alone: true,
  }),
  {
    title: "A skill that the file tool reads",
    setUp: (cell) => (cell.file = cell.skill("viewed")),
    load: ({ agent, file }) => agent.say([agent.read(file)]),
  },
];

/** Copilot drops at a resume the files that it has added itself, before any compaction. */
const instructionFiles = [
  {
    title: "A subfolder's instruction file",
    row: 85,
    modes: ["live"],
    setUp(cell) {
      cell.box.write("api/AGENTS.md", cell.text("nested"));
      cell.file = cell.box.write("api/index.html", "<p>Hello</p>\n");
    },
    load: ({ agent, file }) => agent.say([agent.read(file)]),
  },
  ...[
    ["Instructions for the files of a pattern", "py", "app.py"],
    ["Instructions for a pattern, which the model reads", "go"],
  ].map(([title, kind, source]) => ({
    title,
    row: 85,
    modes: source && ["live"],
    setUp(cell) {
      const text = `---\napplyTo: "**/*.${kind}"\n---\n${cell.text(`for-${kind}`)}\n`;
      const file = cell.box.write(`.github/instructions/${kind}.instructions.md`, text);
      cell.file = source ? cell.box.write(source, "pass\n") : file;
    },
    load: ({ agent, file }) => agent.say([agent.read(file)]),
  })),
];

/** The host quotes `earlier` in the living session, and `latest` once that is resumed. */
const twoSkills = {
  setUp: (cell) => ["earlier", "latest"].forEach((name) => cell.skill(name)),
  load: ({ agent }) => agent.say([agent.loadSkill("earlier")]),
};

const compactions = [
  {
    title: "A load in the last turn",
    ...twoSkills,
    compact: ({ agent }) => agent.say([agent.loadSkill("latest"), agent.full()]),
  },
  {
    title: "A skill that the user invokes in the turn that compacts",
    ...twoSkills,
    compact: ({ agent }) => agent.invoke("latest", "", [agent.full()]),
  },
  {
    title: "A load while the summary is being written",
    ...twoSkills,
    compact: ({ agent }) => agent.say([agent.full(agent.loadSkill("latest"))]),
    seen: { latest: "lastTurn" },
  },
  {
    title: "A turn that ends while the summary is being written",
    ...twoSkills,
    async compact({ agent }) {
      const requests = await agent.say([agent.loadSkill("latest"), agent.full({})]);
      return [...requests, ...(await agent.compacted()), ...(await agent.say())];
    },
  },
  {
    title: "A compaction that the user asks for",
    ...twoSkills,
    async compact({ agent }) {
      const requests = await agent.say([agent.loadSkill("latest")]);
      return [...requests, ...(await agent.compact()), ...(await agent.say())];
    },
  },
  {
    title: "A resume after the compaction",
    ...twoSkills,
    modes: ["live"],
    async compact({ agent }) {
      const requests = await agent.say([agent.loadSkill("latest"), agent.full()]);
      await agent.restart();
      return { before: requests.at(-3), after: (await agent.say())[0] };
    },
  },
  {
    title: "A skill that a subagent loads",
    setUp: (cell) => cell.skill("side"),
    ...common.inSubagent((agent) => agent.subagent([agent.loadSkill("side"), agent.full()])),
  },
];

export default [
  behindAnother(common.plainSkill),
  ...loads,
  ...instructionFiles,
  ...compactions,
  ...common.shellReads,
  ...common.moreShellReads,
  common.referenceFile,
  behindAnother(common.editedAfterLoad),
  behindAnother(common.linkedSkill),
  behindAnother(common.unloadedSkill),
  behindAnother(common.forkedSession),
  common.rewoundLoad,
  common.rewoundRead,
];
