import { Follower } from "../../../client/hosts/pi/plugin/follower.js";
import { Link } from "../../../client/plugin/link.js";
import { recordingOf, testFaults } from "../faults.js";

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
  const manager = {
    getHeader: () => header,
    getEntries: () => entries,
    getBranch: () => entries,
    buildSessionProjection: () => ({ messages: contextOf(entries) }),
  };
  const link = new Link(
    { host: "pi", id: header.id, directory: box.project },
    box.newClient({ timeout: 250, payloadTimeout: 2000 }),
    { announce() {}, apologize() {}, warn() {} },
  );
  const follower = new Follower(link, manager, box.project);
  return all.flatMap(({ message }, at) => {
    if (message?.role !== "assistant") return [];
    return async () => {
      entries = all.slice(0, at);
      follower.countUsage();
      const request = await follower.inject(contextOf(entries));
      injected.push(JSON.stringify(request.filter(({ role }) => role === "custom")));
    };
  });
}

// The last request is made again, since only a request can bring what the one before it lacked.
testFaults("pi", { stepsOf, countsCopies: false, repeatsLast: true });
