import { hookSteps, recordingOf, testFaults } from "../faults.js";

/** Rows wait for their session's next hook. So the subagent's last hook and its parent's run again. */
function stepsOf(box, injected) {
  const steps = hookSteps("codex", box, injected);
  const events = recordingOf("codex", box).flatMap(({ input }) => input?.hook_event_name ?? []);
  return [...steps, ...["SubagentStop", "Stop"].map((it) => steps[events.lastIndexOf(it)].hook)];
}

testFaults("Codex", { stepsOf, countsCopies: true });
