// Ways that every host has. A host's `ways.js` lists those that apply to it.
import { join } from "node:path";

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
