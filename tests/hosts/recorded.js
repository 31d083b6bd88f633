// The session that is recorded in each host that has hooks and a driver.
import { join } from "node:path";

/** Returns a script for record.js. */
export const recordedIn = (Host, settingsFile) => async (spy) => {
  const agent = new Host();
  const { box, skillRoot: root } = agent;
  box.skill("audit", { root });
  box.skill("deploy", { root });
  box.skill("foreign", { root: ".opencode/skills" });
  await agent.configure({ trust: false });
  spy(box, join(agent.configFolder, settingsFile));
  await agent.trustHooks?.();

  await agent.say(
    [
      agent.loadSkill("audit"),
      agent.shell("cat .opencode/skills/foreign/SKILL.md"),
      agent.shell("echo broken >&2; exit 3"),
    ],
    { prompt: "Wait for my go-ahead." },
  );
  await agent.say([agent.subagent([agent.loadSkill("deploy")])]);
  await agent.restart();
  await agent.say([agent.filler(), agent.full(), agent.shell("true")]);
  await agent.say();
  await agent.restart();
  return box;
};
