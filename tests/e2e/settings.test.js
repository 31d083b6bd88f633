// What a settings file with an error costs, and who is told.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Transcript } from "../support/claude-rows.js";
import { setUpHook } from "../support/hooks.js";
import { Sandbox } from "../support/sandbox.js";

test("field report 92: a misspelt key costs only that key, and is told once", async (t) => {
  const box = new Sandbox(t);
  box.settings('[off]\nfolders = ["~/secret"]\n[replay]\nuser_words = false\nanounce = true\n');
  const call = box.session();
  const say = async (words) => (await call("session.message", { words })).announcement;
  assert.match(await say("For Globex"), /config\.toml:5: unknown key "anounce" \(did you mean/);
  assert.equal(await say("For Globex again"), undefined);
  const off = box.session("s2", { directory: join(box.home, "secret") });
  await assert.rejects(off("session.message"), { code: -32007 });
  assert.doesNotMatch(box.storedBytes(), /Globex/);
});

test("field report 92: while the file cannot be parsed, no text is stored", async (t) => {
  const { box, transcript, hook } = await setUpHook(t, "claude-code");
  const rows = new Transcript(transcript, box.project);
  await hook("UserPromptSubmit");
  box.settings("[replay\nuser_words = false\n");
  await box.reprise("stop");

  rows.say("For Globex").shell("make globex", "error: globex", 2).compact("About Globex");
  const input = JSON.stringify({
    session_id: "s1",
    cwd: box.project,
    transcript_path: transcript,
    hook_event_name: "UserPromptSubmit",
  });
  const { stdout } = await box.run("reprise-hook", ["claude-code"], { input });
  assert.match(JSON.parse(stdout).systemMessage, /cannot read its settings.*config\.toml:1: /);
  await box.session("new")("skills.loaded", { name: "a", path: "a", text: "Deploy to Globex." });
  assert.doesNotMatch(box.storedBytes(), /globex/i);

  box.settings("");
  rows.answer().say("For Initech").answer();
  await hook("Stop");
  assert.match(box.storedBytes(), /Initech/);
});

test("field report 96: without the user's words, no summary is stored or spooled", async (t) => {
  const { box, transcript, hook, call } = await setUpHook(t, "claude-code");
  box.settings("replay.user_words = false");
  new Transcript(transcript, box.project).say("For Globex").compact('The user said "For Globex".');
  await hook("Stop");
  await hook("PostCompact", { compact_summary: "For Globex" });
  await call("session.summary", { text: "For Globex" });
  assert.equal((await call("session.history")).compactions.length, 1);
  await box.killDaemon();
  box.env.REPRISE_AUTOSTART = "0";
  await hook("PostCompact", { compact_summary: "For Globex" });
  assert.doesNotMatch(box.storedBytes(), /Globex/);
});
