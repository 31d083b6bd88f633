import { testVisible } from "../visible.js";

testVisible("copilot", async (agent) => {
  const { modelMetrics } = await agent.call("session.usage.getMetrics");
  const { inputTokens, cacheReadTokens, outputTokens } = modelMetrics["mock-model"].usage;
  return [inputTokens, cacheReadTokens, outputTokens];
});
