import { hookSteps, testFaults } from "../faults.js";

testFaults("Copilot CLI", {
  stepsOf: (box, injected) => hookSteps("copilot", box, injected),
  countsCopies: true,
});
