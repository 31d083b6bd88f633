import { Follower } from "../../../client/plugin/follower.js";
import { Link } from "../../../client/plugin/link.js";
import { recordingOf, testFaults } from "../faults.js";
import { recordOver } from "./manager.js";

/** The messages that pi sends for `entries`: those that the last compaction has left. */
function contextOf(entries) {
  const compaction = entries.findLast(({ type }) => type === "compaction");
  const start = compaction ? entries.findIndex(({ id }) => id === compaction.firstKeptEntryId) : 0;
  const kept = entries.slice(start).flatMap(({ message }) => message ?? []);
  return compaction ? [{ role: "compactionSummary", timestamp: 0 }, ...kept] : kept;
}

/** A step is one model request of the recorded session, on its way through the extension. */
function stepsOf(box, injected) {
  const [header, ...all] = recordingOf("pi", box);
  for (const name of ["audit", "deploy", "recent"]) box.skill(name, { root: ".pi/skills" });
  let entries = [];
  const session = recordOver(header, () => entries, box.project);
  const link = new Link({ host: "pi", id: header.id, directory: box.project }, box.newClient(), {
    announce() {},
    apologize() {},
    warn() {},
  });
  const follower = new Follower(link, session);
  const hook = async () => {
    const injections = await follower.injectionsFor(session.requestOf(contextOf(entries)));
    injected.push(injections.map(({ text }) => text).join("\n"));
  };
  return all.flatMap(({ message }, at) => {
    if (message?.role !== "assistant") return [];
    const record = () => (entries = all.slice(0, at));
    return Object.assign(() => (record(), hook()), { record, hook });
  });
}

// The last request is made again, since only a request can bring what the one before it lacked.
testFaults("pi", { stepsOf, countsCopies: false, repeatsLast: true, lastSteps: 1 });
