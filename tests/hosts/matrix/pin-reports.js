// Field reports about pins and the task, for hosts whose driver has `directory` and `sessionId`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { count } from "../../support/sandbox.js";
import { timesListed } from "../work.js";

/** Makes the project a repository with one commit. */
export async function commitProject(box) {
  const identity = "-c user.name=Tests -c user.email=tests@example.com";
  const script = `git init -q && git add -A && git ${identity} commit -q --allow-empty -m First`;
  const { code, stderr } = await box.run("sh", ["-c", script]);
  assert.equal(code, 0, stderr);
}

export function assertOnce(request, ...parts) {
  for (const part of parts) assert.equal(count(request.text, part), 1, `copies of "${part}"`);
}

const compacting = (agent) => agent.say([agent.filler(), agent.full()]);

export function testPinReports({ title, make, settings, work, underWay = "in_progress" }) {
  test(`field report 34: ${title} has the project's pins in a sibling worktree`, async (t) => {
    const agent = await make(t).configure();
    const { box } = agent;
    await commitProject(box);
    agent.directory = join(box.home, "sibling");
    assert.equal((await box.run("git", ["worktree", "add", "-q", agent.directory])).code, 0);
    await box.reprise("pin", "Never push to main.");
    const requests = await compacting(agent);
    for (const request of [requests[0], requests.at(-1)])
      assertOnce(request, "Never push to main.");
  });

  test(`field report 41: a fork in ${title} has its source's pins and todos`, async (t) => {
    const agent = await make(t).configure(settings);
    const { box } = agent;
    await agent.say(work(agent));
    const source = agent.sessionId;
    await box.reprise("pin", "--session", source, "Use tabs.");
    await agent.say();
    await box.reprise("pin", "Never push to main.");
    await agent.fork();
    const requests = await compacting(agent);
    assert.notEqual(agent.sessionId, source);
    assertOnce(requests[0], "Use tabs.", "Never push to main.");
    assertOnce(requests.at(-1), "Use tabs.", "Never push to main.");
    assertOnce(requests.at(-1), `[${underWay}] Test the parser`);
    assert.equal(timesListed(requests.at(-1)), 1);
  });

  test(`${title}: a global pin arrives in another project, and a project's does not`, async (t) => {
    const agent = await make(t).configure();
    const { box } = agent;
    await box.reprise("pin", "--global", "Answer in English.");
    await box.reprise("pin", "Never push to main.");
    agent.directory = join(box.home, "other");
    assert.equal((await box.run("git", ["init", "-q", agent.directory])).code, 0);
    const requests = await compacting(agent);
    for (const request of [requests[0], requests.at(-1)]) {
      assertOnce(request, "Answer in English.");
      assert.doesNotMatch(request.text, /Never push to main/);
    }
  });
}
