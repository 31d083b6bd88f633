// The table in docs/measurements.md: how much of a short skill and a long one each host has after a compaction.
import { linesHeld } from "../requests.js";

async function trial({ make }, connect, resume) {
  const agent = make();
  try {
    const sizes = Object.entries({ audit: 2000, deploy: 40_000 });
    const bodies = sizes.map(([name, size]) =>
      agent.box.skill(name, { root: agent.skillRoot, size }),
    );
    await agent.configure({ connect });
    await agent.say(sizes.map(([name]) => agent.loadSkill(name)));
    if (resume) await agent.restart();
    const request = (await agent.say([agent.filler(), agent.full()])).at(-1);
    return bodies.map((body) => `${Math.floor(100 * linesHeld(request, body).held)}%`).join(", ");
  } finally {
    await agent.box.close();
  }
}

export async function printSizes(hosts) {
  console.log(
    "| Host | Without Reprise | Without, after a resume | With Reprise | With, after a resume |",
  );
  console.log("|---|---|---|---|---|");
  for (const host of hosts) {
    const cells = [host.title];
    for (const connect of [false, true]) {
      for (const resume of [false, true]) cells.push(await trial(host, connect, resume));
    }
    console.log(`| ${cells.join(" | ")} |`);
  }
}
