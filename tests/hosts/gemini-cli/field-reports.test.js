import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { count } from "../../support/sandbox.js";
import { wordsIn } from "../../support/words.js";
import { testFieldReports } from "../matrix/field-reports.js";
import { assertOnce, commitProject } from "../matrix/pin-reports.js";
import { offered } from "../requests.js";
import { failingCheck } from "../work.js";
import host from "./host.js";
import { writeCodexOnlySkills } from "./shared-ways.js";
import { CHOSEN, SECRET, writeRedactingHook } from "./user-hook.js";
import ways from "./ways.js";

testFieldReports(host, ways);

const PIN = "Never push to main.";

/** Each way to install a hook: what it gives `configure`, and what it does after `connect`. */
const ORDERS = {
  "before Reprise": { settings: (group) => ({ hooks: { BeforeModel: [group] } }) },
  "after Reprise": {
    later({ box, configFolder }, group) {
      const file = join(configFolder, "settings.json");
      const settings = JSON.parse(readFileSync(file, "utf8"));
      ((settings.hooks ??= {}).BeforeModel ??= []).push(group);
      box.write(file, JSON.stringify(settings));
    },
  },
  "in the project's settings": {
    later: ({ box }, group) =>
      box.write(".gemini/settings.json", JSON.stringify({ hooks: { BeforeModel: [group] } })),
  },
};

for (const [order, { settings, later }] of Object.entries(ORDERS)) {
  test(`field report 33: Gemini CLI: a user's hook, installed ${order}, applies too`, async (t) => {
    const agent = host.make(t);
    const group = writeRedactingHook(agent.box);
    await agent.configure(settings?.(group));
    later?.(agent, group);
    await agent.box.reprise("pin", PIN);
    const [{ text, model, options }] = await agent.once(`The password is ${SECRET}.`);
    assert.deepEqual(
      { model, temperature: options.temperature },
      CHOSEN,
      "the hook's choices were reset",
    );
    assert.equal(count(text, SECRET), 0, "copies of the secret");
    assertOnce({ text }, "The password is REDACTED.", PIN);
  });
}

// The host decodes a hook's output in chunks, and so breaks a character that lies in two of them.
test("Gemini CLI: a long prompt that is not ASCII passes through Reprise's hook intact", async (t) => {
  const agent = await host.make(t).configure();
  await agent.box.reprise("pin", PIN);
  const [request] = await agent.once("€".repeat(100_000));
  assertOnce(request, PIN);
  assert.equal(count(request.text, "€"), 100_000);
});

test("field report 34: Gemini CLI: a worktree has the project's pins and its own skills", async (t) => {
  const agent = await host.make(t).configure();
  const { box } = agent;
  const worktree = join(box.home, "sibling");
  await commitProject(box);
  assert.equal((await box.run("git", ["worktree", "add", "-q", worktree])).code, 0);
  box.skill("of-main", { root: ".claude/skills" });
  box.skill("of-sibling", { root: join(worktree, ".claude/skills") });
  agent.trust(worktree);
  await box.reprise("pin", PIN);
  const [request] = await agent.once("Please go on.", worktree);
  assert.deepEqual(offered(request, ["of-main", "of-sibling"]), ["of-sibling"]);
  assertOnce(request, PIN);
});

test("when the host cuts results short in place of a compaction, the work stays", async (t) => {
  const agent = host.make(t);
  const { box } = agent;
  const body = box.skill("early", { root: agent.skillRoot, size: 3000 });
  await agent.configure({ model: { compressionThreshold: 0.003 } });
  await agent.say([agent.loadSkill("early"), failingCheck(agent)], { prompt: "pin: Use tabs." });
  // The first summary with its tail is larger than this, so the host tries no other.
  await agent.say([agent.longReads(5, 1000), agent.shell("echo a", 4000)], { prompt: "Read on" });
  const steps = [agent.shell("echo b", 600_000), agent.shell("true")];
  const requests = await agent.say(steps, { prompt: "Go on" });
  const { compactions } = JSON.parse(await box.reprise("show", "--json"));
  assert.match(readFileSync(agent.transcript, "utf8"), /"removeIds"/);
  assert.equal(compactions, 0);
  for (const request of requests.slice(-2)) {
    assertOnce(request, body);
    assert.match(request.text, /<pin [^>]*>[^<]*Use tabs/);
  }
  const text = await box.reprise("continue", "--print");
  assert.deepEqual(wordsIn({ text }).slice(-2), ["answered: Read on", "answered: Go on"]);
  assertOnce({ text }, "MARK_FAILURE");
});

describe("what Gemini CLI is offered", () => {
  let agent, request;
  before(async () => {
    agent = host.make();
    const { box } = agent;
    writeCodexOnlySkills(box);
    for (const name of ["by-user", "by-project", "by-policy", "allowed"]) {
      box.skill(name, { root: ".claude/skills" });
    }
    box.write(".gemini/settings.json", JSON.stringify({ skills: { disabled: ["By-Project"] } }));
    box.write(
      join(agent.configFolder, "policies/skills.toml"),
      `[[rule]]\ntoolName = "activate_skill"\nargsPattern = '"name":"by-policy"'\n` +
        `decision = "deny"\npriority = 100\n`,
    );
    await agent.configure({ skills: { disabled: ["by-user"] } });
    [request] = await agent.once("Please go on.");
  });
  after(() => agent.box.close());

  test("field report 36: neither Codex's own skills nor an explicit-only one", () => {
    assert.deepEqual(offered(request, ["installer", "explicit", "ordinary"]), ["ordinary"]);
  });

  test("field report 39: no skill that the user or the project disables", () => {
    assert.deepEqual(offered(request, ["by-user", "by-project", "allowed"]), ["allowed"]);
  });

  test("field report 39: no skill that a policy denies", () => {
    assert.deepEqual(offered(request, ["by-policy", "allowed"]), ["allowed"]);
  });
});
