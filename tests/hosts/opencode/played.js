// The plugin's Session on recorded messages, with nothing else of OpenCode.
import { contextAfter, lastSummary } from "../../../client/hosts/opencode/plugin/messages.js";
import { Session } from "../../../client/hosts/opencode/plugin/session.js";
import { OPENCODE } from "../../../client/hosts/opencode/plugin/variant.js";

/** `historyNow` returns the messages so far. The result makes a request, and returns it as sent. */
export function requestsOver(box, id, historyNow) {
  const unknown = async () => undefined;
  const host = {
    variant: OPENCODE,
    directory: box.project,
    startedAt: Date.now(),
    history: async (_, limit = Infinity) => historyNow().slice(-limit),
    ...{ warn() {}, announce() {}, apologize() {} },
    ...{ setup: unknown, session: unknown, listedSkills: unknown },
    ...{ sizes: unknown, deniedSkills: unknown },
  };
  const session = new Session(id, box.newClient(), host);
  return async () => {
    const summary = lastSummary(historyNow());
    const request = structuredClone(summary ? contextAfter(historyNow(), summary) : historyNow());
    await session.transform(request);
    session.requestSent("build");
    await session.link.settled();
    return request;
  };
}
