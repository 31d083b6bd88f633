import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { hookOf } from "../support/hooks.js";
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
    ["get_available_skills", "use_skill", "read_skill_file", "pin", "unpin", "recall", "list_pins"],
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

test("field report 49: calls that overlap each reach their own session", async (t) => {
  const { box, client, use } = await setUp(t);
  const hook = hookOf(box, "claude-code");
  const announce = (session_id, tool_use_id, text) =>
    hook("PreToolUse", {
      session_id,
      tool_use_id,
      tool_name: "mcp__reprise__pin",
      tool_input: { text },
    });
  await Promise.all([
    announce("a", "1", "One."),
    announce("a", "2", "Two."),
    announce("b", "3", "Three."),
  ]);
  await Promise.all(["One.", "Two.", "Three."].map((text) => use("pin", { text })));

  // The same call from both, of which only the older reaches the server.
  await announce("a", "4", "Same.");
  await announce("b", "5", "Same.");
  await client.callTool({
    name: "pin",
    arguments: { text: "Same." },
    _meta: { "host/callId": "4" },
  });

  const notes = async (id) =>
    (await box.session(id, { host: "claude-code" })("pins.list")).pins
      .map(({ text }) => text)
      .sort();
  assert.deepEqual([await notes("a"), await notes("b")], [["One.", "Same.", "Two."], ["Three."]]);
});
