import { Follower } from "../../../client/hosts/opencode/plugin/follower.js";
import { contextAfter, lastSummary } from "../../../client/hosts/opencode/plugin/messages.js";
import { recordingOf, testFaults } from "../faults.js";

/** A step is one model request of the recorded session, on its way through the plugin. */
function stepsOf(box, injected) {
  const messages = recordingOf("opencode", box);
  for (const name of ["audit", "deploy", "recent"]) box.skill(name);
  let history;
  const unknown = async () => undefined;
  const host = {
    directory: box.project,
    history: async () => history,
    ...{ warn() {}, announce() {}, apologize() {} },
    ...{ setup: unknown, session: unknown, listedSkills: unknown },
    ...{ contextWindow: unknown, deniedSkills: unknown },
  };
  const client = box.newClient({ timeout: 250, payloadTimeout: 2000 });
  const follower = new Follower(messages[0].info.sessionID, client, host);
  return messages.flatMap(({ info }, at) => {
    if (info.role !== "assistant") return [];
    return async () => {
      history = messages.slice(0, at);
      if (info.summary) return follower.summarize(history);
      const summary = lastSummary(history);
      const request = structuredClone(summary ? contextAfter(history, summary) : history);
      await follower.inject(request);
      injected.push(
        JSON.stringify(request.flatMap(({ parts }) => parts.filter((it) => it.synthetic))),
      );
    };
  });
}

// The last request is made again, since only a request can bring what the one before it lacked.
testFaults("OpenCode", { stepsOf, countsCopies: false, repeatsLast: true });
