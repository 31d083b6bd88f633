import { hookSteps, testFaults } from "../faults.js";

// Each request gets all of the epoch's injections again, so their copies say nothing.
testFaults("Gemini CLI", {
  stepsOf: (box, injected) => hookSteps("gemini-cli", box, injected),
  countsCopies: false,
  repeatsLast: true,
});
