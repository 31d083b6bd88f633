import { recordingOf, testFaults } from "../faults.js";
import { requestsOver } from "./played.js";

/** The steps that first show a prompt. Only a request tells what other plugins have left of one. */
const withPrompts = new Set();

/** A step is one model request of the recorded session, on its way through the plugin. */
function stepsOf(box, injected) {
  const messages = recordingOf("opencode", box);
  for (const name of ["audit", "deploy", "recent"]) box.skill(name);
  let history;
  const request = requestsOver(box, messages[0].info.sessionID, () => history);
  const hook = async () => {
    const parts = (await request()).flatMap((it) => it.parts);
    injected.push(JSON.stringify(parts.filter((it) => it.synthetic)));
  };
  const answers = messages.filter(({ info }) => info.role === "assistant" && !info.summary);
  return answers.map((answer, index) => {
    const earlier = messages.slice(0, messages.indexOf(answer));
    if (earlier.at(-1).info.role === "user") withPrompts.add(index);
    const record = () => (history = earlier);
    return Object.assign(() => (record(), hook()), { record, hook });
  });
}

// The last request is made again, since only a request can bring what the one before it lacked.
testFaults("OpenCode", {
  stepsOf,
  countsCopies: false,
  repeatsLast: true,
  lastSteps: 1,
  isNeeded: (index) => withPrompts.has(index),
});
