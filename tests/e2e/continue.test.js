import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";

import { setUpHook } from "../support/hooks.js";
import { labels, Sandbox, textOf } from "../support/sandbox.js";
import { wordsIn } from "../support/words.js";

const WORK = ["pins", "catalog", "continuation", "skill:audit", "words", "task"];

async function withWork(t) {
  const box = new Sandbox(t);
  box.skill("audit");
  const call = box.session("first");
  await call("session.message", { words: "Begin" });
  await call("skills.load", { name: "audit" });
  await call("pins.set", { text: "Use tabs." });
  await call("session.activity", { commands: [{ command: "serve", job: "j1" }] });
  await call("session.compacted");
  await call("session.summary", {
    text: "<analysis>Hm</analysis><summary>Half. TOKEN=hunter2</summary>",
  });
  await call("session.message", { words: "Now the docs" });
  const begins = async (id, fields) =>
    labels((await box.session(id, fields)("session.message")).injections);
  return { box, begins };
}

test("the next new session begins with the work, once, and keeps it as its own", async (t) => {
  const { box, begins } = await withWork(t);
  await box.session("empty")("session.message");
  assert.match(await box.reprise("continue"), /Chose the test session "Begin",/);
  assert.match(await box.reprise("status"), /Waiting to continue: the work of first\n.*~\/project/);

  box.write("../other/.git/HEAD", "");
  await box.session("old")("session.resumed");
  assert.deepEqual(await begins("empty"), []);
  assert.deepEqual(await begins("old"), ["catalog"]);
  assert.deepEqual(await begins("child", { parent: "first" }), ["pins", "catalog"]);
  assert.deepEqual(await begins("elsewhere", { directory: `${box.home}/other` }), []);

  const next = box.session("next", { host: "other" });
  const replay = await next("session.message", { words: "Go on" });
  assert.deepEqual(labels(replay.injections), WORK);
  assert.deepEqual(wordsIn({ text: textOf(replay) }), [
    "answered: Begin",
    "unfinished: Now the docs",
  ]);
  assert.match(textOf(replay), /wrote of it:\nHalf\. TOKEN=\*\*\*\n[^]*its end is unknown\] serve/);
  assert.deepEqual(await begins("later"), ["catalog"]);
  assert.match(await box.reprise("history", "next"), /Continued .* from test first\n[^]* audit /);
  assert.match(
    await box.reprise("recall", "docs", "--session", "next"),
    /in the test session "Begin", first\n.*Now the docs/,
  );

  await box.reprise("forget", "first");
  await next("session.sync", { loaded: [], present: [] });
  await next("session.rewound", { after: 0, until: Date.now() });
  assert.deepEqual(labels((await next("session.compacted")).injections), WORK);
});

test("--to, --cancel, an hour and forget each keep the work from a session", async (t) => {
  const { box, begins } = await withWork(t);
  await box.reprise("continue", "first", "--to", "LECTIC");
  assert.deepEqual(await begins("a"), ["catalog"]);
  assert.deepEqual(await begins("b", { host: "lectic" }), WORK);
  assert.equal((await box.run("reprise", ["continue", "--to", "nobody"])).code, 2);

  await box.reprise("continue", "first");
  assert.match(await box.reprise("continue", "--cancel"), /first no longer waits/);
  assert.deepEqual(await begins("c"), ["catalog"]);

  await box.reprise("continue", "first");
  const age = "UPDATE continuations SET time = time - 3601000";
  assert.equal((await box.run("sqlite3", [`${box.state}/state.db`, age])).code, 0);
  assert.deepEqual(await begins("d"), ["catalog"]);

  await box.reprise("continue", "first");
  await box.reprise("forget", "first");
  assert.deepEqual(await begins("e"), ["catalog"]);
});

test("--print writes the text alone, and leaves nothing waiting", async (t) => {
  const { box, begins } = await withWork(t);
  const { stdout, stderr } = await box.run("reprise", ["continue", "--print"]);
  assert.match(
    stdout,
    /^<pin [^]*<continued-work>[^]*End of audit\.[^]*Now the docs[^]*<\/task-state>\n$/,
  );
  assert.match(stderr, /session "Begin"/);
  assert.deepEqual(await begins("next"), ["catalog"]);
});

test("a prompt whose turn ended in an error, with no hook after it, goes on too", async (t) => {
  const { box, hook, transcript } = await setUpHook(t, "claude-code");
  await hook("UserPromptSubmit", { prompt: "Refused", prompt_id: "p1" });
  const row = {
    type: "user",
    promptId: "p1",
    promptSource: "typed",
    message: { content: "Refused" },
  };
  appendFileSync(transcript, `${JSON.stringify(row)}\n`);
  assert.deepEqual(wordsIn({ text: await box.reprise("continue", "--print") }), [
    "unfinished: Refused",
  ]);
});

test("a request that was cut off stays unfinished, whatever the new session does", async (t) => {
  const { box } = await withWork(t);
  await box.reprise("continue");
  const next = box.session("next");
  const restored = async (key) =>
    wordsIn({ text: textOf(await next("session.compacted", { key })) });
  await next("session.message", { words: "Go on" });
  assert.ok((await restored("c1")).includes("unfinished: Now the docs"));
  await next("session.message", { words: "Thanks" });
  assert.ok((await restored("c2")).includes("unfinished: Now the docs"));
});

test("what is withdrawn from the new session is not recalled from the earlier one", async (t) => {
  const { box } = await withWork(t);
  await box.reprise("continue");
  await box.session("next")("session.message");
  await box.reprise("forget", "next", "--matching", "docs");
  assert.match(await box.reprise("recall", "docs", "--session", "next"), /Nothing matches/);
});
