import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { noNamespace } from "../../support/namespace.js";
import { Codex } from "../codex/driver.js";
import { testFieldReports } from "../matrix/field-reports.js";
import { assertOnce, commitProject, testPinReports } from "../matrix/pin-reports.js";
import { offered } from "../requests.js";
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
