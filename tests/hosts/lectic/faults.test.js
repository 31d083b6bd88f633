import { hookSteps, testFaults } from "../faults.js";

testFaults("Lectic", {
  stepsOf: (box, injected) => hookSteps("lectic", box, injected),
  countsCopies: true,
});
