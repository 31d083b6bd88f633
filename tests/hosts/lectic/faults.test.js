import { hookSteps, testFaults } from "../faults.js";

testFaults("Lectic", {
  stepsOf: (box, injected) => hookSteps("lectic", box, injected),
  countsCopies: true,
  // A hand-off that gets no answer keeps the conversation, which the recording does not.
  isExempt: (output) => output.includes("LECTIC:reset"),
});
