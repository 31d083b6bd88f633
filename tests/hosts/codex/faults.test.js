import { hookSteps, testFaults } from "../faults.js";

testFaults("Codex", {
  stepsOf: (box, injected) => hookSteps("codex", box, injected),
  countsCopies: true,
});
