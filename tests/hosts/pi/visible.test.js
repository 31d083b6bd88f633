import { testVisible } from "../visible.js";

testVisible("pi", async (agent) => {
  const { input, output, cacheRead, cacheWrite } = (await agent.command("get_session_stats"))
    .tokens;
  return [input + cacheRead + cacheWrite, cacheRead, output];
});
