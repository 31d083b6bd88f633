// The ways in which instructions reach pi's model.
import assert from "node:assert/strict";
import { join } from "node:path";
import { count } from "../../support/sandbox.js";
import * as shared from "../gemini-cli/shared-ways.js";
import * as common from "../matrix/common-ways.js";
import { CODE_MODE } from "./driver.js";
import host from "./host.js";

const SECRET = "hunter2";

const writeTemplate = (cell, name, text) =>
  cell.box.write(`.pi/prompts/${name}.md`, `---\ndescription: Does it.\n---\n${text}\n`);

/** An extension that changes each text on its way to the model. `change` is a function's source. */
export const rewriting = (change) => `pi.on("context", ({ messages }) => {
  for (const message of messages) {
    for (const block of Array.isArray(message.content) ? message.content : []) {
      if (block.text) block.text = (${change})(block.text, messages);
    }
  }
});`;

/** pi reads a skill's file at each load, so it has no stale copy and no name to look up. */
const NOT_IN_PI = [
  "A skill whose name is not its folder's",
  "A skill whose file changes after the host has read it",
];

export default [
  common.plainSkill,
  {
    title: "A slash command",
    row: 23,
    setUp: (cell) => writeTemplate(cell, "tidy", cell.text("tidy")),
    load: ({ agent }) => agent.say([], { prompt: "/tidy" }),
  },
  {
    title: "A slash command with a namesake in another host",
    row: 24,
    setUp(cell) {
      writeTemplate(cell, "ship", cell.text("ship"));
      cell.skill("ship", { root: join(cell.box.home, ".gemini/skills"), text: "other-ship" });
    },
    load: ({ agent }) => agent.say([], { prompt: "/ship" }),
    seen: { "other-ship": "never" },
  },
  {
    title: "A prompt template with `$ARGUMENTS` filled in",
    row: 26,
    setUp: (cell) =>
      writeTemplate(cell, "mend", cell.text("mend", { words: ["mend issue $ARGUMENTS"] })),
    load: ({ agent }) => agent.say([], { prompt: "/mend 4711" }),
    check: (cell) => assert.match(cell.surroundings("mend"), /earlier request/i),
  },
  ...common.shellReads,
  common.reviewedPack,
  {
    ...shared.inSubagent,
    setUp: (cell) => (shared.inSubagent.setUp(cell), { examples: ["subagent"] }),
  },
  {
    ...common.rewoundLoad,
    alone: false,
    async load(cell) {
      await common.rewoundLoad.load(cell);
      await cell.agent.say(); // Until the next entry, pi's file does not have the move.
    },
  },
  {
    title: "A load on a branch that the user leaves and comes back to",
    alone: true,
    setUp: (cell) => ["first-branch", "second-branch"].forEach((name) => cell.skill(name)),
    async load({ agent }) {
      await agent.say();
      await agent.say([agent.loadSkill("first-branch")]);
      const leaf = await agent.leaf();
      await agent.rewind();
      await agent.say([agent.loadSkill("second-branch")]);
      await agent.goTo(leaf);
      await agent.say();
    },
    seen: { "second-branch": "elsewhere" },
  },
  {
    title: "A skill read as a file, whose output the host clears with no compaction",
    row: 32,
    reportedIn: "live",
    setUp(cell) {
      cell.skill("pruned");
      const prune = `(text, messages) =>
        text.includes("name: pruned") && JSON.stringify(messages).includes("Prune now") ? "[gone]" : text`;
      cell.agent.extension("prune", rewriting(prune));
    },
    load: ({ agent }) => agent.say([agent.loadSkill("pruned")]),
    async compact({ agent }) {
      const [before] = await agent.say();
      return { before, after: (await agent.say([], { prompt: "Prune now" }))[0] };
    },
  },
  {
    title: "A command that the user's own hook or plugin redacts",
    row: 33,
    setUp(cell) {
      writeTemplate(cell, "login", cell.text("login", { words: [`sign in with ${SECRET}`] }));
      // By its name it is loaded after Reprise's extension.
      cell.agent.extension(
        "scrub",
        rewriting(`(text) => text.replaceAll("${SECRET}", "REDACTED")`),
      );
    },
    load: ({ agent }) => agent.say([], { prompt: "/login" }),
    // pi runs no handler for its summarizer, whose request therefore does not count.
    async compact({ agent }) {
      const turns = (await agent.say([agent.filler(), agent.full()])).filter(
        ({ kind }) => kind === "turn",
      );
      return { before: turns.at(-2), after: turns.at(-1) };
    },
    check: ({ after }) => assert.equal(count(after.text, SECRET), 0, "copies of the secret"),
  },
  {
    title: "A skill in a group folder",
    row: 37,
    setUp: (cell) => cell.skill("grouped", { root: ".pi/skills/team" }),
    load: ({ agent }) => agent.say([agent.loadSkill("team/grouped")]),
  },
  {
    title: "A skill from a folder that the settings name",
    row: 38,
    setUp(cell) {
      const root = join(cell.box.home, "shelf");
      cell.file = cell.skill("shelved", { root });
      return { skills: [root] };
    },
    load: ({ agent, file }) => agent.say([agent.read(file)]),
  },
  {
    title: "A skill that is one Markdown file",
    setUp(cell) {
      const header = "---\nname: lone\ndescription: Stands alone.\n---\n\n";
      cell.file = cell.box.write(".pi/skills/lone.md", `${header}${cell.text("lone")}\n`);
    },
    load: ({ agent, file }) => agent.say([agent.read(file)]),
  },
  {
    title: "`use_skill` of another host's skill",
    needsReprise: true,
    setUp: (cell) => cell.skill("borrowed", { root: ".claude/skills" }),
    load: ({ agent }) => agent.say([host.tool("use_skill", { skill: "borrowed" })]),
  },
  ...common.scriptedReads((file) => `tools.bash({ command: "cat ${file}" })`, CODE_MODE),
  ...shared.fileReads((offset, last) => ({ offset, limit: last - offset + 1 })),
  shared.folderInstructions("AGENTS.md")[0],
  ...shared.otherLoads.filter(({ title }) => !NOT_IN_PI.includes(title)),
  {
    ...common.truncatedOutput,
    setUp: (cell) => (cell.file = cell.skill("lengthy", { size: 55_000 })),
  },
  {
    title: "A skill's file that the user prints with `!`",
    setUp: (cell) => cell.skill("by-hand"),
    async load({ agent }) {
      await agent.say(); // pi stores no session before the model's first answer.
      await agent.runByHand(`cat ${agent.skillRoot}/by-hand/SKILL.md`);
    },
  },
];
