import { hookSteps, testFaults } from "../faults.js";

testFaults("Claude Code", {
  stepsOf: (box, injected) => hookSteps("claude-code", box, injected),
  countsCopies: true,
  repeatsLast: true,
});
