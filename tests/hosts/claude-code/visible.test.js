import { printedBy, testVisible } from "../visible.js";

testVisible("claude-code", (agent) => {
  const [it] = Object.values(printedBy(agent).findLast(({ type }) => type === "result").modelUsage);
  const input = it.inputTokens + it.cacheReadInputTokens + it.cacheCreationInputTokens;
  return [input, it.cacheReadInputTokens, it.outputTokens];
});
