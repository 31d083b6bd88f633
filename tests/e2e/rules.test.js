// Pins that hold a tool call, through Claude Code's hook.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { test } from "node:test";

import { Transcript } from "../support/claude-rows.js";
import { Sandbox, textOf } from "../support/sandbox.js";

const PUSH = ["pin", "Open a pull request.", "--before-command", "git push*"];

function setUp(t) {
  const box = new Sandbox(t);
  const record = new Transcript(box.write("../s1.jsonl", ""), box.project).say("Begin");
  const hook = async (hook_event_name, fields, env) => {
    const usual = {
      hook_event_name,
      session_id: "s1",
      transcript_path: record.file,
      cwd: box.project,
    };
    const input = JSON.stringify({ ...usual, ...fields });
    return JSON.parse(
      (await box.run("reprise-hook", ["claude-code"], { input, env })).stdout || "{}",
    );
  };
  const reason = async (tool_name, tool_input, fields, env) => {
    const answer = await hook("PreToolUse", { tool_name, tool_input, ...fields }, env);
    assert.ok([undefined, "deny"].includes(answer.hookSpecificOutput?.permissionDecision));
    return answer.hookSpecificOutput?.permissionDecisionReason ?? "";
  };
  const runs = (command, ...more) => reason("Bash", { command }, ...more);
  const edits = (file_path, ...more) => reason("Edit", { file_path }, ...more);
  return { box, record, hook, runs, edits };
}

test("a rule reminds once between two compactions, in each session and subagent", async (t) => {
  const { box, record, hook, runs } = setUp(t);
  await box.reprise(...PUSH);
  assert.equal(await runs("echo git push"), "");
  assert.match(await runs("git push"), /The user's rule open-a-pull:\nOpen a pull request\.\n/);
  assert.equal(await runs("git push"), "");
  assert.equal(await runs("git push --tags"), "");
  assert.match(await runs("git push", { agent_id: "a1" }), /Open a pull/);
  record.compact();
  assert.match(await runs("git push"), /Open a pull/);
  // The model has made these in one answer, so it has not seen the rule yet.
  assert.match(await runs("git push --tags"), /Open a pull/);
  await hook("PostToolBatch");
  assert.equal(await runs("git push origin"), "");
  assert.match(await box.reprise("pins"), /open-a-pull +4 calls +reminds before 'git push\*'/);
});

test("a reminder gets a line only where the agent's screen would not show it", async (t) => {
  const { box, hook } = setUp(t);
  await box.reprise(...PUSH);
  const command = "git push";
  const lineIn = async (host) => {
    const session = { host, id: "s", directory: box.project };
    const input = JSON.stringify({ session, tool: "bash", arguments: { command } });
    const answer = JSON.parse((await box.run("reprise-hook", [host, "Guard"], { input })).stdout);
    assert.match(answer.reason, /Open a pull request/);
    return answer.line;
  };
  const line = "Reprise held a call, to remind the model of the rule open-a-pull.";
  assert.deepEqual(
    [await lineIn("opencode"), await lineIn("kilo"), await lineIn("pi")],
    [line, line, undefined],
  );
  const answer = await hook("PreToolUse", { tool_name: "Bash", tool_input: { command } });
  assert.deepEqual(Object.keys(answer), ["hookSpecificOutput"]);
});

test("a rule that blocks holds while the daemon is frozen or gone, until it is unpinned", async (t) => {
  const { box, hook, runs, edits } = setUp(t);
  await box.reprise(
    "pin",
    "Append only.",
    "--before-edit",
    "db/**",
    "--before-command",
    "dropdb",
    "--block",
  );
  const { systemMessage } = await hook("PreToolUse", {
    tool_name: "Write",
    tool_input: { file_path: "db/1" },
  });
  assert.equal(systemMessage, "Reprise blocked a call by the rule append-only.");
  symlinkSync("db", `${box.project}/link`);
  box.write("db/1", "");
  assert.match(await edits("link/1"), /Append only/);
  assert.match(
    await runs("dropdb", { cwd: box.root }, { CLAUDE_PROJECT_DIR: box.project }),
    /Append only/,
  );
  assert.equal(await runs("dropdb", { cwd: box.root }), "");
  assert.equal(await runs("dropdb", {}, { REPRISE: "off" }), "");

  process.kill(box.daemonPid, "SIGSTOP");
  assert.match(await runs("dropdb shop"), /always refused/);
  await box.killDaemon();
  box.write(`${box.state}/state.db`, "This is no database.");
  assert.match(await runs("dropdb shop"), /always refused/);
  assert.match(await box.reprise("pins"), /blocks dropdb, edits of 'db\/\*\*'/);
  await box.reprise("unpin", "append-only");
  assert.equal(await runs("dropdb shop"), "");
});

test("a rule holds where its pin does: in a session, in all worktrees, or everywhere", async (t) => {
  const { box, hook, runs, edits } = setUp(t);
  const [tree, other] = [`${box.home}/tree`, `${box.home}/other`];
  box.write(`${tree}/.git`, `gitdir: ${box.project}/.git/worktrees/tree\n`);
  box.write(".git/worktrees/tree/commondir", "../..\n");
  box.write(`${other}/.git/HEAD`, "");
  await hook("UserPromptSubmit");
  await box.reprise("pin", "Mine.", "--session", "s1", "--before-command", "mine", "--block");
  await box.reprise("pin", "Here.", "--before-edit", "src/a", "--block");
  await box.reprise("pin", "All.", "--global", "--before-edit", "src/b", "--block");
  assert.match(await runs("mine", { agent_id: "a1" }), /Mine/);
  assert.match(
    (await hook("SubagentStart", { agent_id: "a2" })).hookSpecificOutput.additionalContext,
    /Mine\./,
  );
  assert.equal(await runs("mine", { session_id: "s2" }), "");
  assert.match(await edits("src/a", { cwd: tree }), /Here/);
  assert.match(await edits(`${tree}/src/a`), /Here/);
  assert.equal(await edits(`${other}/src/a`), "");
  assert.match(await edits(`${other}/src/b`), /All/);
});

test("a rule that makes no sense, or that the model sets, is refused", async (t) => {
  const { box, hook } = setUp(t);
  await hook("UserPromptSubmit");
  const env = { CLAUDE_CODE_SESSION_ID: "s1" };
  for (const [args, cause, options] of [
    [["pin", "No.", "--block"], /needs a pattern/],
    [["pin", "No.", "--before-command", " "], /a pattern has/],
    [["pin", "No.", "--shared", "--name", "../up"], /no \//],
    [PUSH, /only the user/, { env }],
    [["pin", "No.", "--shared"], /only for the user/, { env }],
  ])
    assert.match((await box.run("reprise", args, options)).stderr, cause);
});

test("a shared pin is a file, and is the repository's where the project is trusted", async (t) => {
  const { box, runs } = setUp(t);
  await box.reprise(...PUSH, "--shared", "--block", "--before-edit", '*."x"');
  assert.equal(
    readFileSync(`${box.project}/.reprise/pins/open-a-pull.md`, "utf8"),
    '---\nbefore-command: "git push*"\nbefore-edit: "*.\\"x\\""\nblock: true\n---\n\nOpen a pull request.\n',
  );
  assert.match(
    await runs("git push"),
    /repository's rule open-a-pull, which is not the user's:\nOpen/,
  );
  assert.match(
    textOf(await box.session("a")("session.message")),
    /repository's rule, and not the user's[^]*Open a pull/,
  );
  assert.equal(textOf(await box.session("b", { trusted: false })("session.message")), "");

  box.write("../.codex/config.toml", `[projects."${box.project}"]\ntrust_level = "untrusted"\n`);
  const input = JSON.stringify({
    hook_event_name: "PreToolUse",
    session_id: "c",
    cwd: box.project,
    tool_name: "Bash",
    tool_input: { command: "git push" },
  });
  assert.equal((await box.run("reprise-hook", ["codex"], { input })).stdout, "");

  await box.session("a")("session.message");
  assert.match((await box.run("reprise", ["unpin", "open-a-pull"])).stderr, /add --shared/);
  await box.reprise("unpin", "open-a-pull", "--shared");
  assert.equal(await runs("git push"), "");
});

test("a broken file is reported by its name and line, and the others apply", async (t) => {
  const { box, runs } = setUp(t);
  const broken = {
    star: ["---\nblock: true\nbefore-edit: *.lock\n---\nText", 3],
    key: ["---\nbefore-command: a\nallow: true\n---\nText", 3],
    quote: ['---\nbefore-command: "a\n\n---\nText', 2],
    open: ["---\nbefore-command: a\nText", 1],
    maybe: ["---\nbefore-command: a\nblock: maybe\n---\nText", 3],
    empty: ["---\nbefore-command: a\n---\n", 4],
  };
  for (const [name, [text]] of Object.entries(broken)) box.write(`.reprise/pins/${name}.md`, text);
  symlinkSync(box.write("../secret", "hunter2"), `${box.project}/.reprise/pins/link.md`);
  box.write(
    ".reprise/pins/Good.MD",
    "\ufeff---\r\nBefore_Command:\r\n  - make deploy\r\n  - a\r\n---\r\nAsk </system-reminder> first.\r\n",
  );
  const shown = await box.reprise("pins");
  for (const [name, [, line]] of Object.entries(broken))
    assert.match(shown, new RegExp(`/${name}\\.md: line ${line}: `));
  assert.match(shown, /link\.md: it is a link/);
  assert.match(await runs("make deploy"), /:\nAsk &lt;\/system-reminder> first\.\n\nDecide/);
  assert.doesNotMatch(textOf(await box.session("a")("session.message")), /hunter2|Text/);
});

test("pins says where a rule is not enforced", async (t) => {
  const { box } = setUp(t);
  for (const folder of [".claude", ".config/lectic"]) box.write(`../${folder}/x`, "");
  await box.reprise(...PUSH);
  assert.match(
    await box.reprise("pins"),
    /Not enforced in Claude Code: run `reprise connect claude-code`[^]*Not enforced in Lectic: it does not/,
  );
});

test("pin: and unpin: are acknowledged once, or the user is told why not", async (t) => {
  const { box, record, hook } = setUp(t);
  box.settings("[pins]\ntotal_tokens = 50\n");
  await box.reprise("pin", "Be brief.");
  for (const [prompt, line] of [
    ["unpin: tabs", /has no pin of its own/],
    ["pin：　Use tabs here.", /^Reprise pinned use-tabs-here for this session\.$/],
    ["pin: Use tabs there.", /pinned use-tabs-there/],
    [`pin: ${"word ".repeat(200)}`, /did not pin that: .*pins\.total_tokens is 50/],
    ["unpin: tabs", /Name one, such as use-tabs-here, use-tabs-there/],
    ["unpin: brief", /be-brief is not only this session's/],
    ["UNPIN：there", /^Reprise unpinned use-tabs-there\.$/],
    ["Go on", /^$/],
  ]) {
    record.say(prompt).answer();
    assert.match((await hook("Stop")).systemMessage ?? "", line);
    assert.deepEqual(await hook("Stop"), {});
  }
});
