import { testVisible } from "../visible.js";
import { MODEL } from "./driver.js";

testVisible("copilot", async (agent) => {
  const { modelMetrics } = await agent.call("session.usage.getMetrics");
  const { inputTokens, cacheReadTokens, outputTokens } = modelMetrics[MODEL].usage;
  return [inputTokens, cacheReadTokens, outputTokens];
});
