import { readFileSync } from "node:fs";
import { Pi } from "./driver.js";

/** That is pi's own prose, and Reprise does not read it. */
const withoutSystemPrompt = (_, value) =>
  value?.role === "system"
    ? { role: "system", content: "[...]", timestamp: value.timestamp }
    : value;

/** Records the session's file: its header, and then its entries. */
export default async () => {
  const agent = new Pi();
  for (const name of ["audit", "deploy", "recent"])
    agent.box.skill(name, { root: agent.skillRoot });
  await agent.configure();
  await agent.say([agent.loadSkill("audit"), agent.loadSkill("deploy")]);
  await agent.say([agent.filler(), agent.loadSkill("recent"), agent.full()]);
  const text = readFileSync(agent.sessionFile, "utf8").replace(
    /(filler(\s|\\n)*){6,}/g,
    "filler [...]",
  );
  agent.box.recorded = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line, withoutSystemPrompt));
  return agent.box;
};
