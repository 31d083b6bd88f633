import { testVisible } from "../visible.js";

testVisible("cline", (agent) => {
  const { inputTokens, cacheReadTokens, outputTokens } = agent.about().metadata.usage;
  return [inputTokens, cacheReadTokens, outputTokens];
});
