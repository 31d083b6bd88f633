import { FILLER, FULL, nativeSkill, OpenCode, useSkill } from "./driver.js";

/** Records the session's messages, as OpenCode gives them to a plugin. */
export default async () => {
  const agent = new OpenCode();
  for (const name of ["audit", "deploy", "recent"]) agent.box.skill(name);
  const id = await (await (await agent.configure()).start()).newSession();
  await agent.say(id, [nativeSkill("audit"), useSkill("deploy")]);
  await agent.say(id, [...FILLER, nativeSkill("recent"), FULL]);
  const history = JSON.stringify(await agent.api("GET", `/session/${id}/message`));
  agent.box.recorded = JSON.parse(history.replace(/(filler(\s|\\n)*){6,}/g, "filler [...]"));
  return agent.box;
};
