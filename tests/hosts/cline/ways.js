// The ways in which instructions reach Cline's model.
import { join } from "node:path";
import * as shared from "../gemini-cli/shared-ways.js";
import * as common from "../matrix/common-ways.js";
import host from "./host.js";

const fromPlace = (title, name, rootOf) => ({
  title,
  setUp: (cell) => cell.skill(name, { root: rootOf(cell.box) }),
  load: ({ agent }) => agent.say([agent.loadSkill(name)]),
});

export default [
  common.plainSkill,
  fromPlace("A skill from `.clinerules/skills`", "ruled", () => ".clinerules/skills"),
  fromPlace("A skill from `~/.cline/skills`", "own", ({ home }) => join(home, ".cline/skills")),
  {
    title: "`use_skill` of another host's skill",
    needsReprise: true,
    setUp: (cell) => cell.skill("foreign", { root: ".claude/skills", size: 12_000 }),
    load: ({ agent }) => agent.say([host.tool("use_skill", { skill: "foreign" })]),
  },
  ...common.shellReads,
  common.truncatedOutput,
  common.referenceFile,
  common.editedAfterLoad,
  shared.inSubagent,
  ...shared.fileReads((start_line, end_line) => ({ start_line, end_line })),
];
