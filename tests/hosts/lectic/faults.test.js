import { hookSteps, testFaults } from "../faults.js";

testFaults("Lectic", {
  stepsOf: (box, injected) => hookSteps("lectic", box, injected),
  countsCopies: true,
  // Only a hook is told what a request has cost.
  recordsUsage: false,
  // The recording has what these steps printed, though with a fault they print something else.
  // hook.test.js has those faults.
  isExempt: (output) => output.includes("\n<skill "),
});
