import { hookSteps, recordingOf, testFaults } from "../faults.js";

testFaults("Copilot CLI", {
  // Only a subagent's own hooks read its rows, so one more follows the last that may have failed.
  stepsOf(box, injected) {
    const steps = hookSteps("copilot", box, injected);
    const hooks = recordingOf("copilot", box).filter(({ file }) => !file);
    return [...steps, steps[hooks.findLastIndex(({ input }) => input.parentAgentId)].hook];
  },
  lastSteps: 3,
  countsCopies: true,
});
