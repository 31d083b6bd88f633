import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Sandbox } from "../support/sandbox.js";

async function setUp(t) {
  const box = new Sandbox(t);
  const body = box.skill("kit");
  box.skill("release", { "disable-model-invocation": true });
  box.write(".agents/skills/kit/guide.md", "The guide.");
  const client = new Client({ name: "tests", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: "reprise", args: ["mcp"], env: box.env, cwd: box.project }),
  );
  box.atClose(() => client.close());
  const use = async (name, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return `${isError ? "error: " : ""}${content[0].text}`;
  };
  return { box, body, client, use };
}

test("the official client can list, load and read skills", async (t) => {
  const { body, client, use } = await setUp(t);
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["get_available_skills", "use_skill", "read_skill_file", "pin", "unpin", "list_pins"],
  );
  assert.equal(await use("get_available_skills"), "- kit (agents-project): Does the kit job.\n");
  assert.ok((await use("use_skill", { skill: "kit" })).includes(body));
  assert.equal(await use("read_skill_file", { skill: "kit", filename: "guide.md" }), "The guide.");
  assert.match(
    await use("read_skill_file", { skill: "kit", filename: "../release/SKILL.md" }),
    /^error: .*outside/,
  );
  assert.match(await use("use_skill", { skill: "kti" }), /^error: .*did you mean kit/);
  assert.match(await use("use_skill", { skill: "release" }), /^error: .*only by the user/);
  assert.match(await use("use_skill"), /^error: skill: expected a string/);
  await assert.rejects(use("nope"), { code: -32602 });
});

test("its pins are the model's, beside the user's", async (t) => {
  const { box, use } = await setUp(t);
  await box.reprise("pin", "--name", "rule", "Mine.");
  assert.equal(await use("pin", { text: "My plan." }), "Pinned as my-plan.");
  assert.deepEqual(
    JSON.parse(await use("list_pins")).map(({ author }) => author),
    ["user", "model"],
  );
  assert.match(await use("unpin", { name: "rule" }), /^error: .*the user's pin/);
  assert.equal(await use("unpin", { name: "my-plan" }), "Removed.");
});
