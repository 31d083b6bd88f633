// `REPRISE=off` and the setting `off.folders`.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Transcript } from "../support/claude-rows.js";
import { hookOf, setUpHook } from "../support/hooks.js";
import { Sandbox, textOf } from "../support/sandbox.js";
import { wordsIn } from "../support/words.js";

async function prompt(box, { cwd = box.project, env } = {}) {
  const event = { session_id: cwd, cwd, hook_event_name: "UserPromptSubmit", prompt: "Hello" };
  const run = await box.run("reprise-hook", ["claude-code"], { input: JSON.stringify(event), env });
  assert.deepEqual([run.code, run.stderr], [0, ""]);
  return run.stdout;
}

async function mcpTools(box, options) {
  const input = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n';
  return JSON.parse((await box.run("reprise", ["mcp"], { input, ...options })).stdout).result.tools;
}

test("with REPRISE=off nothing is injected or started, and only that is noted", async (t) => {
  const box = new Sandbox(t);
  box.skill("lint");
  for (const REPRISE of ["off", "OFF"]) {
    assert.equal(await prompt(box, { env: { REPRISE } }), "");
    assert.deepEqual(await mcpTools(box, { env: { REPRISE } }), []);
  }
  assert.deepEqual(readdirSync(box.state), ["spool"]);
  assert.equal(box.spooled().length, 1);
  assert.doesNotMatch(box.storedBytes(), /Hello/);
  const { stdout } = await box.run("reprise", ["doctor"], { env: { REPRISE: "off" } });
  assert.match(stdout, /note +off +REPRISE=off is set/);
  assert.match(await prompt(box, { env: { REPRISE: "on" } }), /lint/);
});

test("off.folders holds below each folder and through links, but not beside it", async (t) => {
  const box = new Sandbox(t);
  const at = (path) => join(box.home, path);
  for (const folder of ["secret/inner", "secrets", "real"])
    mkdirSync(at(folder), { recursive: true });
  symlinkSync(at("secret/inner"), at("shortcut"));
  symlinkSync(at("real"), at("link"));
  await box.reprise("pin", "--global", "Use tabs.");
  box.settings('[off]\nfolders = ["~/secret/", "~/link"]\n');

  for (const cwd of ["secret", "secret/inner", "shortcut", "real", "link"].map(at)) {
    assert.equal(await prompt(box, { cwd }), "", cwd);
    assert.deepEqual(await mcpTools(box, { cwd }), []);
    assert.match((await box.run("reprise", ["doctor"], { cwd })).stdout, /off\.folders has this/);
    await assert.rejects(box.session("s1", { directory: cwd })("session.message"), {
      code: -32007,
    });
  }
  // The model has gone elsewhere, but the session has begun there.
  assert.equal(await prompt(box, { env: { CLAUDE_PROJECT_DIR: at("secret") } }), "");
  assert.equal((await box.client.call("daemon.info")).sessions, 0);
  assert.match(await prompt(box, { cwd: at("secrets") }), /Use tabs/);
  assert.doesNotMatch(await box.reprise("doctor"), /off\.folders/);
});

test("a spooled fact from such a folder is dropped", async (t) => {
  const box = new Sandbox(t);
  box.settings('[hosts.test.off]\nfolders = ["~/project"]\n');
  await box
    .newClient({ autostart: false })
    .report("session.message", { session: box.session().ref });
  assert.equal(box.spooled().length, 1);
  const { sessions, problems } = await box.client.call("daemon.info");
  assert.deepEqual([sessions, problems, box.spooled()], [0, [], []]);
  await box.session("s1", { host: "other" })("session.message");
});

test("field report 93: off.folders takes globs", async (t) => {
  const box = new Sandbox(t);
  const at = (path) => join(box.home, path);
  for (const folder of ["clients/acme/src", "elsewhere", "a[1]"])
    mkdirSync(at(folder), { recursive: true });
  symlinkSync(at("elsewhere"), at("clients/linked"));
  await box.reprise("pin", "--global", "Use tabs.");
  box.settings('off.folders = ["~/clients/*", "~/a[1]"]');
  await box.reprise("status");
  mkdirSync(at("clients/later"));
  for (const cwd of ["clients/acme/src", "clients/later", "elsewhere", "a[1]"].map(at)) {
    assert.equal(await prompt(box, { cwd }), "", cwd);
    const call = box.session("s1", { directory: cwd });
    await assert.rejects(call("session.message"), { code: -32007 });
  }
  assert.match(await prompt(box, { cwd: at("clients") }), /Use tabs/);
});

test("field report 90: a turn with Reprise off stays out after a resume", async (t) => {
  const { box, transcript, hook, call } = await setUpHook(t, "claude-code");
  const rows = new Transcript(transcript, box.project);
  // A row's time is a second after this.
  const now = () => Object.assign(rows, { time: Date.now() - 1000 });
  rows.say("Mend the parser.").answer();
  await hook("Stop");

  box.env.REPRISE = "off";
  await hook("UserPromptSubmit");
  now().say("For Globex"); // The host is killed, so no hook follows these rows.
  now().call("Write", { file_path: "globex.c" });
  delete box.env.REPRISE;

  await hook("SessionStart", { source: "resume" });
  rows.time = Date.now();
  rows.say("Now the docs.").compact("The user said: For Globex").answer();
  await hook("Stop");
  assert.deepEqual(wordsIn({ text: textOf(await call("session.preview")) }), [
    "answered: Mend the parser.",
    "answered: Now the docs.",
  ]);
  assert.doesNotMatch(await box.reprise("recall", "Globex"), /, the user/);

  const copy = new Transcript(box.write("fork.jsonl", readFileSync(transcript)), box.project);
  await box.session("fork", { host: "claude-code" })("session.events", {
    events: [{ type: "forked", source: "s1" }],
  });
  await hookOf(box, "claude-code", copy.file)("Stop", { session_id: "fork" });
  assert.match(await box.reprise("preview", "fork"), /Mend the parser/);
  assert.doesNotMatch(box.storedBytes(), /globex/i);
});
