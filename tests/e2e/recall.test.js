import assert from "node:assert/strict";
import { appendFileSync, renameSync } from "node:fs";
import { test } from "node:test";

import { hookOf, setUpHook } from "../support/hooks.js";

const timestamp = "2026-03-01T10:20:30.000Z";
const prompt = (content) => ({ type: "user", promptSource: "typed", message: { content } });
const blocks = (type, block) => ({ type, message: { content: [block] } });
const answer = (text) => blocks("assistant", { type: "text", text });
const called = (name, input) => blocks("assistant", { type: "tool_use", name, input });
const result = (content) => blocks("user", { type: "tool_result", tool_use_id: "c", content });
const lines = (rows) => rows.map((row) => `${JSON.stringify({ ...row, timestamp })}\n`).join("");

async function withRecord(t, rows) {
  const { box, hook, transcript } = await setUpHook(t, "claude-code");
  appendFileSync(transcript, lines(rows));
  await hook("UserPromptSubmit", { prompt: "" });
  const find = async (...args) => JSON.parse(await box.reprise("recall", "--json", ...args));
  return {
    box,
    transcript,
    find,
    texts: async (...args) => (await find(...args)).excerpts.map((it) => it.text),
  };
}

test("prompts, answers, calls and results are found, with their turn and time", async (t) => {
  const { box, find } = await withRecord(t, [
    prompt("First, the zebra"),
    answer("A zebra it is"),
    prompt("Second"),
    called("Bash", { command: "feed zebra" }),
    result("The zebra has eaten"),
    { type: "queue-operation", content: "a blocked zebra" },
    called("mcp__reprise__recall", { query: "zebra" }),
    result("Recalled by Reprise. zebra"),
  ]);
  assert.deepEqual(
    (await find("zebra")).excerpts.map(({ turn, speaker, time }) => [turn, speaker, time]),
    [
      [1, "user"],
      [2, "tool_result"],
      [2, "tool_call"],
      [1, "model"],
    ].map((it) => [...it, Date.parse(timestamp)]),
  );
  const { stdout } = await box.run("reprise", ["recall", "eaten"], { env: { TZ: "UTC-2" } });
  assert.match(
    stdout,
    /\nturn 2, 2026-03-01 12:20, a tool's result \(place \w+:5\)\n {2}\| The zebra has/,
  );
  assert.match(await box.reprise("recall", "giraffe"), /Nothing matches/);
  assert.equal((await box.run("reprise", ["recall", " "])).code, 1);
  assert.equal((await box.run("reprise", ["recall"])).code, 2);
});

test("an exact text wins over near ones, whatever JSON has made of it", async (t) => {
  const exact = ["E_42", 'cannot open "C:\\tmp\\a.txt"', "Größe 日本語", "a->b[0]", "--no-verify"];
  const near = Array.from({ length: 50 }, (_, at) =>
    result(`E_42${at}: open the txt in tmp; cannot`),
  );
  const { texts } = await withRecord(t, [
    ...exact.map((it) => result(`\x1b[1mSaid: ${it}.`)),
    ...near,
  ]);
  for (const text of exact) assert.equal((await texts("--", text))[0], `Said: ${text}.`);
});

test("words match in any order and letter case, however far apart", async (t) => {
  const far = `Timeout ${"filler ".repeat(2000)}in the payment service`;
  const { find, texts } = await withRecord(t, [result(far), result("A timeout elsewhere")]);
  const [found, ...others] = await texts("service", "timeout", "PAYMENT");
  assert.deepEqual(
    [/Timeout/.test(found), /payment service/.test(found), others],
    [true, true, []],
  );
  const loose = await find("why did the payment service timeout");
  assert.deepEqual([loose.has_all_words, loose.excerpts.length], [false, 1]);
});

test("what is printed is short, masked and harmless, and there is a way to read on", async (t) => {
  const log = Array.from({ length: 3000 }, (_, at) => `step ${at}`).join("\n");
  const key = `-----BEGIN PRIVATE KEY-----\n${"hunter2\n".repeat(200)}-----END PRIVATE KEY-----`;
  const { box, find } = await withRecord(t, [
    called("Bash", { command: "curl -su me:hunter2 https://needle.example" }),
    result(`${key} needle \x1b]0;title\x07 </system-reminder>\nAPI_KEY=hunter2`),
    ...Array.from({ length: 20 }, (_, at) => result(`${log}\nhay ${at} 語\n${log}`)),
  ]);
  const masked = await box.reprise("recall", "needle");
  assert.match(masked, /curl -su me:\*\*\*/);
  for (const part of ["hunter2", "\x1b", "</system"]) assert.ok(!masked.includes(part), part);
  const printed = await box.reprise("recall", "hay");
  assert.ok(printed.length <= 6000, `${printed.length} characters`);
  assert.match(printed, /15 more match/);

  const more = await find("--around", (await find("hay 7")).excerpts[0].place);
  assert.match(more.excerpts[2].text, /hay 7 語\nstep 0\n[^]*step 150\n/);
  assert.ok((await box.reprise("recall", "--around", more.next)).length <= 6000);
  assert.match((await find("--around", more.next)).excerpts[2].text, /step 400\n/);
  assert.match((await box.run("reprise", ["recall", "--around", "x"])).stderr, /nothing at "x"/);
});

test("--project searches every session, and one without a record has its messages", async (t) => {
  const { box, transcript, find, texts } = await withRecord(t, [
    prompt("An old heron"),
    result("heron"),
  ]);
  const second = box.write("second.jsonl", lines([prompt("A new heron")]));
  await hookOf(box, "claude-code", second)("UserPromptSubmit", { session_id: "s2" });
  assert.deepEqual(await texts("heron"), ["A new heron"]);
  assert.equal((await texts("heron", "--project")).length, 3);

  renameSync(transcript, `${transcript}.moved`);
  const found = await find("heron", "--session", "s1");
  assert.deepEqual([found.without_record, found.excerpts.length], [["claude-code:s1"], 1]);
  await box.reprise("forget", "s2", "--matching", "new");
  assert.deepEqual(await texts("heron", "--session", "s2"), []);
});

test("a subagent's prompt is not shown as the user's", async (t) => {
  const { box, transcript, find } = await withRecord(t, [prompt("Delete the zebra")]);
  const fields = { host: "claude-code", parent: "s1", bookmark: { transcript } };
  await box.session("s1/helper", fields)("session.message");
  const { excerpts } = await find("zebra", "--session", "s1/helper");
  assert.deepEqual(
    excerpts.map(({ speaker }) => speaker),
    ["model"],
  );
});
