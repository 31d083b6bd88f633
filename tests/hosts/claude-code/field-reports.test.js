import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { noNamespace } from "../../support/namespace.js";
import { eventually } from "../../support/sandbox.js";
import { Codex } from "../codex/driver.js";
import { testFieldReports } from "../matrix/field-reports.js";
import { assertOnce, commitProject, testPinReports } from "../matrix/pin-reports.js";
import { afterSummaries, linesHeld, offered } from "../requests.js";
import { ClaudeCode } from "./driver.js";
import host from "./host.js";
import ways from "./ways.js";

testFieldReports(host, ways);
testPinReports(host);

test("field report 34: Claude Code has the project's pins under --worktree", async (t) => {
  const agent = await new ClaudeCode(t).configure();
  await commitProject(agent.box);
  await agent.box.reprise("pin", "Never push to main.");
  agent.flags.push("--worktree", "w1");
  const [first] = await agent.say();
  assert.match(first.text, /\.claude\/worktrees\/w1/);
  assertOnce(first, "Never push to main.");
});

test("field report 34: a pin that is set after EnterWorktree arrives", async (t) => {
  const permissions = { defaultMode: "default", allow: ["Bash", "EnterWorktree"] };
  const agent = await new ClaudeCode(t).configure({ permissions });
  const { box } = agent;
  await commitProject(box);
  await agent.say([{ tool: "EnterWorktree", args: { name: "w1" } }]);
  await box.reprise("pin", "Never push to main.");
  const cwd = join(box.project, ".claude/worktrees/w1");
  assert.equal((await box.run("reprise", ["pin", "Use tabs."], { cwd })).code, 0);
  const requests = await agent.say([agent.filler(), agent.full()]);
  for (const request of [requests[0], requests.at(-1)]) {
    assertOnce(request, "Never push to main.", "Use tabs.");
  }
});

test("field report 36: Claude Code is offered neither Codex's own skills nor an explicit-only one", async (t) => {
  const codex = await new Codex(t).configure({ connect: false });
  await codex.say();
  const builtIn = readdirSync(join(codex.configFolder, "skills/.system"));
  assert.ok(builtIn.includes("skill-creator"));

  const agent = new ClaudeCode(t);
  const { box } = agent;
  cpSync(join(codex.configFolder, "skills"), join(box.home, ".codex/skills"), { recursive: true });
  box.skill("users", { root: "../.codex/skills" });
  box.skill("explicit");
  box.write(
    ".agents/skills/explicit/agents/openai.yaml",
    "policy:\n  allow_implicit_invocation: false\n",
  );
  await agent.configure();
  assert.deepEqual(offered((await agent.say())[0], ["users", "explicit", ...builtIn]), ["users"]);
});

const denying = (name) => ({ permissions: { deny: [`Skill(${name})`] } });

test("field report 39: in a subfolder, the settings of each level deny skills", async (t) => {
  const agent = new ClaudeCode(t);
  const { box } = agent;
  const files = {
    "by-subfolder": "app/.claude/settings.json",
    "by-subfolder-local": "app/.claude/settings.local.json",
    "by-root-local": ".claude/settings.local.json",
    "by-root": ".claude/settings.json",
  };
  await commitProject(box);
  for (const [name, file] of Object.entries(files)) {
    box.skill(name);
    box.write(file, JSON.stringify(denying(name)));
  }
  box.skill("by-sibling");
  box.write("lib/.claude/settings.json", JSON.stringify(denying("by-sibling")));
  agent.directory = join(box.project, "app");
  await agent.configure();
  const names = [...Object.keys(files), "by-sibling"];
  assert.deepEqual(offered((await agent.say())[0], names), ["by-sibling"]);
});

test("field report 39: the managed settings deny skills", { skip: noNamespace }, async (t) => {
  const agent = new ClaudeCode(t);
  const names = ["allowed", "denied", "turned-off", "by-drop-in"];
  for (const name of names) agent.box.skill(name);
  agent.manage({ ...denying("denied"), skillOverrides: { "turned-off": "off" } });
  agent.manage(denying("by-drop-in"), "managed-settings.d/10-skills.json");
  await agent.configure();
  assert.deepEqual(offered((await agent.say())[0], names), ["allowed"]);
});

/** Has the host write a summary in advance, and then work on through two prompts. */
async function withEarlySummary(t) {
  const agent = new ClaudeCode(t, { CLAUDE_CODE_GB_DISK_CACHE_WHEN_TELEMETRY_OFF: "1" });
  const { box, skillRoot: root } = agent;
  const features = { cachedGrowthBookFeatures: { tengu_sepia_moth: true } };
  box.write("../.claude.json", JSON.stringify(features));
  const bodies = ["early", "late"].map((name) => box.skill(name));
  const read = (name) => agent.read(join(box.project, `.agents/skills/${name}/SKILL.md`));
  const long = box.skill("long", { root, size: 25_000 });
  await agent.configure();
  await agent.say([read("early"), agent.filler()], { prompt: "MARK_FIRST" });
  const step = (step, tokens) => ({ ...step, tokens });
  const nearlyFull = [agent.shell("echo a", 340_000), agent.shell("echo b", 341_000)];
  await agent.say([nearlyFull, { tokens: 342_000 }], { prompt: "MARK_SUMMARIZED" });
  await eventually(() => agent.model.requests.some(({ kind }) => kind === "summary"));
  const loads = [read("late"), agent.loadSkill("long"), {}].map((it) => step(it, 343_000));
  await agent.say(loads, { prompt: "MARK_KEPT" });
  const assertAllOnce = ({ text }, ...more) => {
    assert.match(text, /half done/);
    const ends = bodies.map((body) => body.split("\n").at(-1));
    assertOnce({ text }, "MARK_FIRST", "MARK_SUMMARIZED", "MARK_KEPT", ...ends, ...more);
    // The host itself restores the start of this one a second time.
    assertOnce({ text }, long.split("\n").at(-1));
    assert.equal(linesHeld({ text }, long).held, 1);
  };
  return { agent, assertAllOnce };
}

test("field report 83: what a summary that was written in advance spares comes once", async (t) => {
  const { agent, assertAllOnce } = await withEarlySummary(t);
  const requests = await agent.say([agent.shell("true", 368_000)], { prompt: "MARK_LAST" });
  assert.deepEqual(afterSummaries(requests), []);
  assertAllOnce(requests.at(-1), "MARK_LAST");
  assertAllOnce((await agent.say())[0], "MARK_LAST");
});

test("field report 83: so it does if that summary is used as a prompt begins", async (t) => {
  const { agent, assertAllOnce } = await withEarlySummary(t);
  await agent.say([{ tokens: 368_000 }]);
  assertAllOnce((await agent.say([], { prompt: "MARK_LAST" })).at(-1), "MARK_LAST");
});

for (const prompt of ["/compact", "/compact Keep the tests in mind"]) {
  test(`field report 83: so it does after \`${prompt}\``, async (t) => {
    const { agent, assertAllOnce } = await withEarlySummary(t);
    await agent.say([], { prompt });
    assertAllOnce((await agent.say())[0]);
  });
}

test("field report 83: if that summary is dropped, all comes back", async (t) => {
  const { agent, assertAllOnce } = await withEarlySummary(t);
  assertAllOnce(afterSummaries(await agent.say(agent.full()))[0]);
});

const POINTS = {
  "its default settings": [undefined],
  "a window that is set": [117_000, { autoCompactWindow: 150_000 }],
  "a model with a small window": [undefined, { model: "claude-haiku-4-5" }],
  "a window that its model lacks": [
    167_000,
    { model: "claude-haiku-4-5", autoCompactWindow: 300_000 },
  ],
  "a lower percentage": [
    140_000,
    { autoCompactWindow: 300_000, env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: "50" } },
  ],
  "`/autocompact`": [217_000, {}, "/autocompact 250k"],
};

for (const [title, [point, settings, prompt]] of Object.entries(POINTS)) {
  test(`field report 84: with ${title}, it compacts where that is said`, async (t) => {
    const agent = await new ClaudeCode(t).configure(settings);
    if (prompt) await agent.say([], { prompt });
    await agent.say(agent.filler());
    assert.equal(JSON.parse(await agent.box.reprise("show", "--json")).compacts_at, point);
    if (!point) return;
    const compactions = async (tokens) =>
      afterSummaries(await agent.say([agent.shell("true", tokens)])).length;
    assert.deepEqual([await compactions(point - 3000), await compactions(point + 3000)], [0, 1]);
  });
}
