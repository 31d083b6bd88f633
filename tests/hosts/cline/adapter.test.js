// The plugin's reader and the one in C++, on messages of the kinds that Cline writes.
import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sessionFiles } from "../../../client/hosts/cline/plugin/files.js";
import { SessionRecord } from "../../../client/hosts/cline/plugin/record.js";
import { Sandbox } from "../../support/sandbox.js";
import { wordsIn } from "../../support/words.js";
import { assertReadAlike } from "../two-readers.js";

const text = (text) => ({ type: "text", text });
const typed = (words, metadata) => ({
  role: "user",
  content: [text(`<user_input mode="act">${words}</user_input>`)],
  metadata,
});
const metrics = { inputTokens: 900, outputTokens: 20, cacheReadTokens: 700 };
const answer = (part) => ({ role: "assistant", content: [part], metrics });

function call(name, input, content, is_error) {
  const id = `call_${name}_${JSON.stringify(input).length}`;
  const result = { type: "tool_result", tool_use_id: id, name, content, is_error };
  return [answer({ type: "tool_use", id, name, input }), { role: "user", content: [result] }];
}

const messagesWith = (skill) =>
  [
    typed("Build the parser"),
    answer(text("Hm.")),
    { role: "user", content: [text("[SYSTEM] This run is not complete.")] },
    call(
      "skills",
      { skill: "audit" },
      `<command-name>audit</command-name>\n<command-instructions>\nDescription: Audits.\n\n${skill}\n</command-instructions>`,
    ),
    call(
      "reprise_use_skill",
      { skill: "lint" },
      '<skill name="lint">\nFolder: /skills/lint\n\nLint it.\n</skill>',
    ),
    call("run_commands", { commands: ["seq 9999", "make test"] }, [
      { query: "seq 9999", result: "line\n".repeat(9999), success: true },
      {
        query: "make test",
        result: "[Command exited with code 2]\nerror: no",
        error: "Command exited with code 2",
        success: false,
      },
    ]),
    call("read_files", { files: [{ path: "/a.c" }] }, [
      { query: "/a.c", result: "1 | a", success: true },
    ]),
    call(
      "editor",
      { path: "parser.c" },
      '{"query":"edit:parser.c","result":"Done","success":true}',
    ),
    call("editor", { path: "refused.c" }, '{"error":"The call was rejected."}', true),
    call("ask_question", { question: "Which way?" }, "The short way"),
    call("ask_question", { question: "Sure?" }, "[User dismissed the question]"),
    typed("Mind the tabs", { userRunSpan: 0 }),
    call("spawn_agent", { task: "Look" }, '{"text":"It is the lexer.","finishReason":"completed"}'),
    answer(text("Done.")),
    typed("The user approved switching to act mode. Continue with the approved plan now."),
    typed("<mode_notice>The user switched modes.</mode_notice>\nNow the docs"),
    typed("No, the manual"),
    call("submit_and_exit", { summary: "All is written." }, "Submission recorded"),
  ]
    .flat()
    .map((it, index) => ({ id: `m${index}`, ts: 1_700_000_000_000 + index, ...it }));

/** A stored message as a hook is given it. */
function inMemory({ ts, content, ...rest }) {
  const parts = content.map((it) => {
    const { type, id, name: toolName, input, content: output, is_error: isError } = it;
    if (type === "tool_use") return { type: "tool-call", toolCallId: id, toolName, input };
    return type === "tool_result"
      ? { type: "tool-result", toolCallId: it.tool_use_id, toolName, output, isError }
      : it;
  });
  return { ...rest, createdAt: ts, content: parts };
}

function storedSession(t, interactive) {
  const box = new Sandbox(t);
  const messages = messagesWith(box.skill("audit", { root: ".cline/skills" }));
  const write = (ending, fields) =>
    box.write(
      join(box.home, ".cline/data/sessions/s1", `s1${ending}`),
      JSON.stringify({ version: 1, updated_at: "", ...fields }, null, 2),
    );
  write(".json", { cwd: box.project, interactive });
  return { box, messages, write, file: write(".messages.json", { agent: "lead", messages }) };
}

test("both readers make the same events", async (t) => {
  const { box, messages, write, file } = storedSession(t, true);
  const metadata = { kind: "compaction_summary", generatedAt: 7, summary: "Half done." };
  const left = [{ role: "user", content: [text("Half done.")], metadata }, ...messages.slice(5)];
  write(".compaction.json", { source_message_count: messages.length, messages: left });
  process.env.CLINE_DIR = join(box.home, ".cline");
  const record = new SessionRecord(sessionFiles("s1", box.project));
  record.history = messages.map(inMemory);
  record.requestOf(left.map(inMemory));
  const { rows } = await record.read();
  assert.deepEqual(await assertReadAlike(box, file, rows), [
    ...["compaction_ended", "instructions", "mark", "model_message", "subagent_changed"],
    ...["tool_call", "tool_result", "turn_ended", "usage", "user_decision", "user_message"],
  ]);
});

test("a file that Cline is half-way through writing is read again later", (t) => {
  const { box, write } = storedSession(t, true);
  process.env.CLINE_DIR = join(box.home, ".cline");
  const files = sessionFiles("s1", box.project);
  truncateSync(write(".json", { interactive: true }), 20);
  assert.deepEqual(files.about(), {});
  write(".json", { interactive: true });
  assert.equal(files.about().interactive, true);
});

for (const interactive of [true, false]) {
  test(`what Cline wrote is not the user's, with ${interactive ? "a user" : "nobody"} there`, async (t) => {
    const { box } = storedSession(t, interactive);
    const work = await box.reprise("continue", "s1", "--print");
    assert.equal(/The short way/.test(work), interactive);
    assert.match(
      wordsIn({ text: work }).join("\n"),
      /Build the parser[^]*Mind the tabs[^]*: Now the docs/,
    );
    assert.doesNotMatch(wordsIn({ text: work }).join("\n"), /answered: Now the docs/);
    assert.doesNotMatch(work, /SYSTEM|switch|dismissed|refused\.c/);
    assert.match(work, /\[failed\] make test/);
    assert.match(work, /^- parser\.c$/m);
    assert.ok(work.includes(`Folder: ${join(box.project, ".cline/skills/audit")}`));
  });
}
