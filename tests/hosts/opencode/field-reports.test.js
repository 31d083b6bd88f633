import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { writeCodexOnlySkills } from "../gemini-cli/shared-ways.js";
import { testFieldReports } from "../matrix/field-reports.js";
import { assertOnce, commitProject } from "../matrix/pin-reports.js";
import { offered } from "../requests.js";
import { OpenCode } from "./driver.js";
import host from "./host.js";
import ways from "./ways.js";

testFieldReports(host, ways);

describe("what OpenCode is offered", () => {
  const PIN = "Never push to main.";
  const denial = (name) => JSON.stringify({ permission: { skill: { [name]: "deny" } } });
  let oc, request, worktree;
  before(async () => {
    oc = new OpenCode(undefined, { OPENCODE_DISABLE_CLAUDE_CODE_SKILLS: "1" });
    const { box } = oc;
    worktree = join(box.home, "sibling");
    await commitProject(box);
    assert.equal((await box.run("git", ["worktree", "add", "-q", worktree])).code, 0);
    writeCodexOnlySkills(box);
    box.skill("of-claude", { root: ".claude/skills" });
    box.skill("of-claude-user", { root: join(box.home, ".claude/skills") });
    for (const name of ["by-project", "by-admin", "allowed"]) box.skill(name);
    box.skill("of-sibling", { root: join(worktree, ".agents/skills") });
    box.write("opencode.json", denial("by-project"));
    box.env.OPENCODE_TEST_MANAGED_CONFIG_DIR = join(box.root, "managed");
    box.write(join(box.root, "managed/opencode.json"), denial("by-admin"));
    await (await oc.configure()).start();
    await box.reprise("pin", PIN);
    [request] = await oc.say(await oc.newSession());
  });
  after(() => oc.box.close());

  /** Of `names`, the model is offered only "allowed", and can load no other. */
  async function assertWithheld(...names) {
    assert.deepEqual(offered(request, [...names, "allowed"]), ["allowed"]);
    const found = await oc.toolResult("get_available_skills", {});
    for (const skill of [...names, "allowed"]) {
      const loaded = (await oc.toolResult("use_skill", { skill })).includes(`End of ${skill}.`);
      const expected = skill === "allowed";
      assert.deepEqual([skill, found.includes(`- ${skill} `), loaded], [skill, expected, expected]);
    }
  }

  test("field report 34: a worktree has the project's pins and its own skills", async () => {
    const { id } = await oc.api("POST", `/session?directory=${worktree}`, {});
    const [first] = await oc.say(id);
    assert.deepEqual(offered(first, ["allowed", "of-sibling"]), ["of-sibling"]);
    assertOnce(first, PIN);
  });

  test("field report 36: neither Codex's own skills nor an explicit-only one", async () => {
    assert.deepEqual(offered(request, ["ordinary"]), ["ordinary"]);
    await assertWithheld("installer", "explicit");
  });

  test("field report 39: no skill that the project's or the managed settings deny", () =>
    assertWithheld("by-project", "by-admin"));

  test("field report 39: none of Claude Code's with OPENCODE_DISABLE_CLAUDE_CODE_SKILLS", () =>
    assertWithheld("of-claude", "of-claude-user"));
});
