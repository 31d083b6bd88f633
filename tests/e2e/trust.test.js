// A cloned project: its links, its host's trust, and its name.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Sandbox, textOf } from "../support/sandbox.js";
import { line, request } from "../support/wire.js";

const NOTE = "---\ndescription: Private.\n---\nMy diary.\n";
const names = async (box, params) => (await box.listSkills(params)).skills.map(({ name }) => name);

function link(box, target, path) {
  fs.mkdirSync(dirname(join(box.project, path)), { recursive: true });
  fs.symlinkSync(target, join(box.project, path));
}

test("field report 51: a link out of the project counts only if it leads to a SKILL.md", async (t) => {
  const box = new Sandbox(t);
  const note = box.write("../notes/diary.md", NOTE);
  box.skill("shared", { root: "../library" });
  link(box, note, ".agents/skills/direct/SKILL.md");
  link(box, note, "hop.md");
  link(box, join(box.project, "hop.md"), ".agents/skills/indirect/SKILL.md");
  link(box, box.write("docs/inside.md", NOTE), ".agents/skills/inside/SKILL.md");
  link(box, join(box.home, "library/shared/SKILL.md"), ".agents/skills/shared/SKILL.md");
  link(box, note, "../.agents/skills/users/SKILL.md");
  assert.deepEqual(await names(box), ["inside", "shared", "users"]);

  const call = box.session();
  await assert.rejects(call("skills.load", { name: "direct" }), /a link out of the project/);
  await assert.rejects(call("skills.loaded", { name: "x", path: ".agents/skills/indirect" }));
  const read = { directory: box.project, name: "shared", file: "../../../../notes/diary.md" };
  await assert.rejects(box.client.call("skills.read", read), /outside/);
});

test("field report 51: every way in obeys the host's trust", async (t) => {
  const box = new Sandbox(t);
  box.skill("cloned");
  box.skill("both", { body: "The project's." });
  box.skill("both", { root: "../.agents/skills", body: "The user's." });
  const call = box.session("s1", { trusted: false });
  await call("session.message");
  await assert.rejects(call("skills.load", { name: "cloned", invoker: "model" }), /does not trust/);
  assert.match(textOf(await call("skills.load", { name: "both" })), /The user's\./);
  const read = { directory: box.project, name: "cloned", file: "SKILL.md" };
  for (const method of ["skills.get", "skills.read"])
    await assert.rejects(box.client.call(method, read), /does not trust/);
  assert.deepEqual(await names(box), ["both"]);
  assert.deepEqual(await names(box, { host: "another" }), ["both", "cloned"]);
  assert.match(await box.reprise("skills"), /cloned/);

  const input = ["get_available_skills", "use_skill", "read_skill_file"]
    .map((name, id) => ({
      id,
      params: { name, arguments: { skill: "cloned", filename: "SKILL.md" } },
    }))
    .map((it) => `${JSON.stringify({ jsonrpc: "2.0", method: "tools/call", ...it })}\n`)
    .join("");
  const { stdout } = await box.run("reprise", ["mcp"], { input });
  assert.equal(stdout.match(/does not trust/g).length, 2);
  assert.doesNotMatch(stdout, /the cloned job|Rule 1/);
});

test("an MCP server obeys its own host's trust, whatever another's is", async (t) => {
  const box = new Sandbox(t);
  box.skill("cloned");
  await box.session("s1", { host: "codex", trusted: false })("session.message");
  await box.session("s2", { host: "claude-code" })("session.message");
  for (const [name, expected] of [
    ["codex-mcp-client", /No skill was found/],
    ["claude-code", /the cloned job/],
  ]) {
    const input =
      line(request(1, "initialize", { clientInfo: { name } })) +
      line(request(2, "tools/call", { name: "get_available_skills" }));
    assert.match((await box.run("reprise", ["mcp"], { input })).stdout, expected);
  }
});

test("field report 54: a folder whose name is not UTF-8 is named as the cause", async (t) => {
  const box = new Sandbox(t);
  box.skill("audit");
  box.write("PLAN.md", "The plan.");
  const folder = `"$HOME/$(printf 'caf\\351')"`;
  assert.equal((await box.run("sh", ["-c", `cp -r . ${folder}`])).code, 0);
  for (const command of ["skills", "status", "doctor", "pin --file PLAN.md"]) {
    const { stdout, stderr } = await box.run("sh", ["-c", `cd ${folder} && reprise ${command}`]);
    assert.match(stdout + stderr, /is not UTF-8/, command);
  }
});
