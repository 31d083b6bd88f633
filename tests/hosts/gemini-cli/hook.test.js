// Gemini CLI's hooks on transcripts that are written here, for what the real host is slow to stage.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { setUpHook } from "../../support/hooks.js";
import { textOf } from "../../support/sandbox.js";
import { wordsIn } from "../../support/words.js";
import { SECRET } from "./user-hook.js";

const UPDATED = { $set: { lastUpdated: "2026-01-01T00:00:00.000Z" } };
const SUMMARY = `<state_snapshot>The key is ${SECRET}.</state_snapshot>`;

const message = (type, content, fields) => ({
  id: randomUUID(),
  timestamp: new Date().toISOString(),
  type,
  content,
  ...fields,
});
const user = (text, typed) =>
  message("user", [{ text }], typed && { displayContent: [{ text: typed }] });
const answer = (text) => message("gemini", text, { tokens: { input: 1000, output: 5 } });

/** The rows of a call, as the host writes them one after the other. */
function toolRows(name, args, output, text = "") {
  const row = answer(text);
  const call = { id: randomUUID(), name, args };
  const result = [{ functionResponse: { id: call.id, name, response: { output } } }];
  const written = [
    { ...row, toolCalls: [call] },
    { ...row, toolCalls: [{ ...call, result }] },
  ];
  return [row, UPDATED, ...written, message("user", result), UPDATED];
}

const compaction = (...kept) => [
  { $set: { sessionId: "s1" } },
  user(SUMMARY),
  message("gemini", [{ text: "Got it. Thanks for the additional context!" }]),
  ...kept,
  { $patch: { removeIds: ["earlier"] } },
  UPDATED,
];

async function setUp(t, { redacts } = {}) {
  const { box, hook, transcript, call } = await setUpHook(t, "gemini-cli");
  const BeforeModel = [{ hooks: [{ type: "command", command: "redact" }] }];
  if (redacts) box.write("../.gemini/settings.json", JSON.stringify({ hooks: { BeforeModel } }));
  const write = (...rows) =>
    appendFileSync(transcript, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  const opening = `<session_context>\n- **Workspace Directories:**\n  - ${box.project}\n</session_context>`;
  write({ sessionId: "s1", projectHash: "0" }, user(opening), UPDATED);
  /** A request whose messages a hook has redacted. Returns what Reprise makes of the first. */
  const request = (...texts) => {
    const messages = texts.map((it) => ({ content: it.replaceAll(SECRET, "REDACTED") }));
    return hook("BeforeModel", { llm_request: { messages } });
  };
  const preview = async () => ({ text: textOf(await call("session.preview")) });
  return { box, hook, transcript, write, request, preview };
}

test("what a hook has redacted is in no replay, no recall and no database", async (t) => {
  const { box, hook, write, request } = await setUp(t, { redacts: true });
  const shell = `I ran the following shell command:\n\`\`\`sh\necho ${SECRET}\n\`\`\`\n\nThis produced the following result:\n\`\`\`\n${SECRET}\n\`\`\``;
  write(user(`Before connect: ${SECRET}`), user(`Old ${SECRET} steps`, "/old"), answer("Done."));
  write(user(shell));
  await hook("BeforeAgent", { prompt: "Go" });
  const turns = [
    [`Our client is ${SECRET}`],
    [`Sign in with ${SECRET} and check the page.`, "/login"],
    [`See @a.txt\n--- Content from referenced files ---\n${SECRET}`, "See @a.txt"],
  ];
  for (const [text, typed] of turns) {
    write(user(text, typed), UPDATED);
    await request(text);
    write(answer("Done."), UPDATED);
  }
  write(...compaction());
  const replay = await request(SUMMARY);
  assert.match(replay, /Our client is REDACTED/);
  assert.match(replay, /Sign in with REDACTED and check/);
  assert.doesNotMatch(replay, new RegExp(SECRET));
  assert.match(await box.reprise("history", "--json"), /The key is REDACTED/);
  assert.match(await box.reprise("recall", "client"), /Our client is REDACTED/);
  assert.match(await box.reprise("recall", SECRET), /Nothing matches/);
  assert.doesNotMatch(box.storedBytes(), new RegExp(SECRET));
});

test("a turn that a hook asked for is taken back, and its work stays", async (t) => {
  const { box, hook, write, request, preview } = await setUp(t);
  const failure = toolRows("run_shell_command", { command: "make" }, "Output: no\nExit Code: 2");
  for (const [prompt, ...work] of [["Look around"], ["A hook says more", ...failure]]) {
    await hook("BeforeAgent", { prompt });
    write(user(prompt), UPDATED);
    await request(prompt);
    write(...work, answer("Done."), UPDATED);
    await hook("AfterAgent", { prompt: "Look around" });
  }
  assert.deepEqual(wordsIn(await preview()), ["answered: Look around"]);
  assert.match((await preview()).text, /\[failed\] make/);
  assert.match(await box.reprise("recall", "says"), /Nothing matches/);
});

test("a remark before a call does not end the turn, and an answer does", async (t) => {
  const { write, request, preview } = await setUp(t);
  write(user("Build it"), UPDATED, ...toolRows("list_directory", {}, "a.c", "I will look."));
  await request("Build it");
  assert.deepEqual(wordsIn(await preview()), ["current: Build it"]);
  write(answer("Done."), UPDATED);
  await request("Build it");
  assert.deepEqual(wordsIn(await preview()), ["answered: Build it"]);
});

test("what the user says in a dialog or as a hint is theirs", async (t) => {
  const { box, write, request, preview } = await setUp(t);
  const questions = [{ question: "Where shall the records live?" }];
  const rejected = "Plan rejected. User feedback: No cron\n\nThe plan is stored at: /p.md";
  const plan = box.write("plan.md", "The implementation uses a timer.");
  const approved = `Plan approved.\n\nThe approved implementation plan is stored at: ${plan}\nRead it.`;
  write(
    user("Plan it"),
    ...toolRows("ask_user", { questions }, JSON.stringify({ answers: { 0: "In Postgres" } })),
    ...toolRows("exit_plan_mode", {}, rejected),
    ...toolRows("exit_plan_mode", {}, approved),
    user("User steering update:\n<user_input>\nKeep it short\n</user_input>\nInternal instruction"),
  );
  await request(
    "Plan it",
    "User steering update:\n<user_input>\nKeep it short\n</user_input>\nInternal instruction",
  );
  const words = wordsIn(await preview()).join("\n");
  assert.match(words, /Plan it[^]*No cron[^]*Keep it short/);
  assert.doesNotMatch(words, /Internal/);
  const speakers = async (query) =>
    JSON.parse(await box.reprise("recall", query, "--json")).excerpts.map((it) => it.speaker);
  assert.ok((await speakers("Postgres")).includes("user"));
  assert.match(await box.reprise("recall", "implementation"), /uses a timer/);
});

test("audit reads a transcript alone, and counts a row of an unknown kind", async (t) => {
  const { box, transcript, write } = await setUp(t);
  const undone = user("Try the wrong way");
  write(user("Use tabs"), answer("Done."), undone, answer("Done."), { $rewindTo: undone.id });
  write(user("Go on"), { $future: 1 }, ...compaction(user("Go on")));
  const report = await box.reprise("audit", transcript);
  assert.match(report, /Use tabs/);
  assert.match(report, /\$future/);
  assert.doesNotMatch(report, /wrong way/);
});
