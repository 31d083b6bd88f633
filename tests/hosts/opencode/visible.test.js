import { testVisible } from "../visible.js";

testVisible("opencode", async (agent) => {
  const { input, output, reasoning, cache } = (
    await agent.api("GET", `/session/${agent.sessionId}`)
  ).tokens;
  return [input + cache.read + cache.write, cache.read, output + reasoning];
});
