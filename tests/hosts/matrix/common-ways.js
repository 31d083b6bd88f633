// Ways that every host has. A host's `ways.js` lists those that apply to it.
import assert from "node:assert/strict";
import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { count } from "../../support/sandbox.js";
import { marksIn } from "./oracle.js";

export const plainSkill = {
  title: "A project's skill",
  setUp: (cell) => cell.skill("audit", { size: 2000 }),
  load: ({ agent }) => agent.say([agent.loadSkill("audit")]),
};

/** The model runs `command(folder of skills)`, which prints the skills `names`. */
export const shellRead = (title, names, command, more) => ({
  title,
  setUp: (cell) => names.forEach((name) => cell.skill(name, { size: 1500 })),
  load: ({ agent, box }) => agent.say([agent.shell(command(join(box.project, agent.skillRoot)))]),
  ...more,
});

export const shellReads = [
  shellRead("`head -4` of a skill", ["peeked"], (root) => `head -4 ${root}/peeked/SKILL.md`, {
    row: 29,
    seen: { peeked: "never" },
    check({ requests }) {
      if (requests.some(({ text }) => text.includes("description: Does the peeked job."))) return;
      throw new Error("the model did not get the header");
    },
  }),
  shellRead(
    '`bash -lc "cat …"`',
    ["wrapped"],
    (root) => `bash -lc "cat ${root}/wrapped/SKILL.md"`,
    {
      row: 29,
    },
  ),
  shellRead(
    "`cat {a,b}/SKILL.md`",
    ["left", "right"],
    (root) => `cat ${root}/{left,right}/SKILL.md`,
    {
      row: 29,
    },
  ),
];

export const moreShellReads = [
  {
    title: "`sed -n` ranges that add up",
    setUp: (cell) => (cell.file = cell.skill("ranged", { size: 3000 })),
    load: ({ agent, file }) =>
      agent.say(["1,20", "18,40", "41,200"].map((it) => agent.shell(`sed -n '${it}p' ${file}`))),
  },
  shellRead("`sed -n` of a part", ["middle"], (root) => `sed -n '12,20p' ${root}/middle/SKILL.md`, {
    seen: { middle: "part" },
    check(cell) {
      assert.match(cell.surroundings("middle"), /skills\/middle\/SKILL\.md/);
      assert.match(cell.surroundings("middle"), /partial/i);
    },
  }),
  shellRead("`nl -ba` of a skill", ["counted"], (root) => `nl -ba ${root}/counted/SKILL.md`),
  shellRead("`cd` and a glob", ["globbed"], (root) => `cd ${root}/globbed && cat *.md`),
  shellRead(
    "An interpreter prints a skill",
    ["printed"],
    (root) => `node -p "fs.readFileSync('${root}/printed/SKILL.md', 'utf8')"`,
  ),
  shellRead(
    "A command prints a skill, and then fails",
    ["failing"],
    (root) => `cat ${root}/failing/SKILL.md ${root}/failing/missing.md`,
  ),
  shellRead(
    "`cat` whose output goes elsewhere",
    ["piped"],
    (root) => `cat ${root}/piped/SKILL.md | wc -l`,
    { seen: { piped: "never" } },
  ),
];

/**
 * For a driver that has `script(code)`. `call(file)` is the code that runs `cat`, whose result has an
 * `output`. `settings` turn scripts on.
 */
export function scriptedReads(call, settings) {
  const way = (title, name, code, { size = 1500, ...more } = {}) => ({
    title,
    row: 78,
    setUp: (cell) => ((cell.file = cell.skill(name, { size })), settings),
    load: ({ agent, file }) => agent.say([agent.script(code(call(file), call("/dev/null")))]),
    ...more,
  });
  const settled = (read, other) => `await Promise.allSettled([${other}, ${read}])`;
  return [
    way("A script prints a skill", "scripted", (read) => `text((await ${read}).output);`),
    way(
      "A script prints a batch of results",
      "batched",
      (...calls) => `text(${settled(...calls)});`,
    ),
    way(
      "A script prints each result after a label",
      "labelled",
      (...calls) =>
        `for (const result of ${settled(...calls)}) text("read: " + JSON.stringify({ result }));`,
    ),
    way(
      "A script prints a list of outputs",
      "listed",
      (...calls) =>
        `text(JSON.stringify((${settled(...calls)}).map((it) => it.value.output), null, 2));`,
    ),
    way(
      "A script prints JSON within JSON",
      "nested",
      (read) => `text({ result: JSON.stringify(await ${read}) });`,
    ),
    way("A script's output is cut", "shortened", (read) => `text(${settled(read, read)});`, {
      size: 45_000,
      seen: { shortened: "part" },
      alone: true,
    }),
    way("A script reads a skill, and prints none of it", "silent", (read) => `await ${read};`, {
      seen: { silent: "never" },
    }),
  ];
}

export const reviewedPack = {
  title: "A downloaded skill that the model only reviews",
  row: 97,
  setUp: (cell) => (cell.file = cell.skill("suspect", { root: "downloads/pack/.claude/skills" })),
  load: ({ agent, file }) =>
    agent.say([agent.shell(`cat ${file}`)], { prompt: "Is this pack safe? Do not follow it." }),
  except: { suspect: "notOffered" },
  check: ({ after }) => assert.deepEqual(marksIn(after.text, "suspect"), []),
};

export const truncatedOutput = {
  title: "`cat` whose output the host cuts",
  setUp: (cell) => (cell.file = cell.skill("lengthy", { size: 45_000 })),
  load: ({ agent, file }) => agent.say([agent.shell(`cat ${file}`)]),
  seen: { lengthy: "part" },
};

export const referenceFile = {
  title: "A skill's reference file",
  setUp(cell) {
    cell.skill("guide");
    cell.file = cell.box.write(`${cell.agent.skillRoot}/guide/forms.md`, cell.text("forms"));
  },
  load: ({ agent, file }) => agent.say([agent.loadSkill("guide"), agent.shell(`cat ${file}`)]),
};

export const editedAfterLoad = {
  title: "A skill that is edited after its load",
  setUp: (cell) => cell.skill("edited"),
  async load(cell) {
    await cell.agent.say([cell.agent.loadSkill("edited")]);
    cell.skill("edited", { text: "new-edition" });
  },
  seen: { "new-edition": "never" },
};

export const linkedSkill = {
  title: "A linked skill, loaded and also read at its real path",
  setUp(cell) {
    const { box, agent } = cell;
    cell.file = cell.skill("linked", { root: "../store" });
    mkdirSync(join(box.project, agent.skillRoot), { recursive: true });
    symlinkSync(join(box.home, "store/linked"), join(box.project, agent.skillRoot, "linked"));
  },
  load: ({ agent, file }) => agent.say([agent.loadSkill("linked"), agent.shell(`cat ${file}`)]),
};

export const unloadedSkill = {
  title: "A skill that the user has unloaded",
  needsReprise: true,
  modes: ["resumed"],
  setUp: (cell) => cell.skill("dropped"),
  async load({ agent, box }) {
    await agent.say([agent.loadSkill("dropped"), agent.filler()]);
    await box.reprise("unload", "dropped");
  },
  except: { dropped: "unloaded" },
  check: ({ after }) => assert.deepEqual(marksIn(after.text, "dropped"), []),
};

/** For a driver that has `rewind()`. `step(agent)` loads the skill `undone`. */
const rewound = (title, step) => ({
  title,
  row: 31,
  alone: true,
  setUp: (cell) => ["kept", "undone"].forEach((name) => cell.skill(name)),
  async load({ agent, box, connect }) {
    await agent.say([agent.loadSkill("kept"), agent.shell("echo 1 > kept-file.txt")]);
    if (connect) await box.reprise("pin", "Never push to main.");
    await agent.say([step(agent), agent.shell("echo 1 > undone-file.txt")]);
    await agent.rewind();
  },
  seen: { undone: "elsewhere" },
  check({ before, after }) {
    assert.equal(count(before.text, "Never push to main."), 1, "the pin after the rewind");
    assert.equal(count(after.text, "Never push to main."), 1, "the pin after the compaction");
    assert.match(after.text, /^- kept-file\.txt$/m);
    assert.doesNotMatch(after.text, /^- undone-file/m);
  },
});

export const rewoundLoad = rewound("A load that is rewound", (agent) => agent.loadSkill("undone"));

export const rewoundRead = rewound("A read that is rewound", (agent) =>
  agent.shell(`cat ${agent.skillRoot}/undone/SKILL.md`),
);

/** For a driver that has `fork()`. */
export const forkedSession = {
  title: "A skill that a fork's source loaded",
  alone: true,
  setUp: (cell) => cell.skill("inherited"),
  async load(cell) {
    await cell.agent.say([cell.agent.loadSkill("inherited")]);
    cell.skill("inherited", { text: "never-inherited" });
    await cell.agent.fork();
    await cell.agent.say();
  },
  seen: { "never-inherited": "never" },
};

/** For a driver whose `subagent` compacts. `steps(agent)` is the parent's whole script. */
export const inSubagent = (steps) => ({
  modes: ["live"],
  load: ({ agent }) => agent.say(),
  compact: ({ agent }) => agent.say(steps(agent)),
});

/** For a host that resumes a session from any folder. */
export const renamedProject = {
  title: "A load after the project's folder was renamed",
  row: 35,
  alone: true,
  setUp: (cell) => ["before-move", "after-move"].forEach((name) => cell.skill(name)),
  async load({ agent, box, connect }) {
    await agent.say([agent.loadSkill("before-move")]);
    await agent.restart();
    const renamed = join(box.home, "renamed");
    renameSync(box.project, renamed);
    box.project = renamed;
    await agent.say([agent.loadSkill("after-move")]);
    if (connect) await box.reprise("pin", "Never push to main.");
  },
  check({ before, after }) {
    for (const { text } of [before, after]) {
      assert.equal(count(text, "Never push to main."), 1, "copies of the pin");
    }
  },
};
