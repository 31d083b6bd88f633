// `reprise-hook lectic`, called as Lectic calls it.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse as parseYaml } from "yaml";
import { BIN, count, eventually, isAlive, Sandbox } from "../../support/sandbox.js";

const HEADER =
  "---\ninterlocutor: {name: Bot, prompt: p, account: KEY-1, tools: [{exec: ls}]}\n---\n\n";
const block = (text) => `\n\n:::Bot\n\n${text}\n\n:::\n\n`;
const TALK = `${HEADER}The goal :cmd[date]${block("Working.")}`;
const sh = (script) => ["sh", "-c", script];
const GOOD = sh('cat > input.txt; echo "Summary in $PWD, $COMPACTION_UNDERWAY, $MINE."');

const escaped = (text) => `\n${text}`.replaceAll("\n", "\n┆").replaceAll("<", "<│");

/** A hook's output as Lectic stores it. */
function attachment(output) {
  const [, headers, text] = /^((?:LECTIC:.*\n)*)\n([^]*)$/.exec(output);
  const attributes = [...headers.matchAll(/LECTIC:(\w+):?(.*)/g)].map(
    ([, key, value]) => ` ${key}="${value || true}"`,
  );
  return `<inline-attachment kind="hook"${attributes.join("")}>\n<content>${escaped(text)}\n</content>\n</inline-attachment>`;
}

async function setUp(t, { summarizer = GOOD, settings = "", file = "talk.lec" } = {}) {
  const box = new Sandbox(t);
  const body = box.skill("alpha");
  box.settings(`[compaction]\nsummarizer = ${JSON.stringify(summarizer)}\n${settings}`);
  await box.client.call("daemon.info");
  const hook = async (event, env, input) => {
    const base = { LECTIC_FILE: file, LECTIC_INTERLOCUTOR: "Bot", MINE: "mine" };
    const { code, stdout } = await box.run("reprise-hook", ["lectic", event], {
      env: { ...base, ...env },
      input,
    });
    assert.equal(code, 0);
    return stdout;
  };
  let pass = 0;
  return {
    box,
    body,
    hook,
    user: (length, env) => hook("user_message", { MESSAGES_LENGTH: length, ...env }),
    answer: (total, env, input = TALK) =>
      hook("assistant_message", { TOKEN_USAGE_TOTAL: total, LOOP_COUNT: pass++, ...env }, input),
    session: async () => JSON.parse(await box.reprise("show", "--json")),
    given: () => readFileSync(join(box.project, "input.txt"), "utf8"),
  };
}

const LOAD = { ASSISTANT_MESSAGE: "First:\n<use-skill>alpha</use-skill>", TOOL_USE_DONE: 1 };

test(
  "the hook is a static program",
  { skip: !!process.env.REPRISE_DYNAMIC_HOOK && "this build's is dynamic" },
  async (t) => {
    assert.match(
      (await new Sandbox(t).run("ldd", [join(BIN, "reprise-hook")])).stderr,
      /not a dynamic/,
    );
  },
);

test("the first message gets the catalog, and the model can load a skill by it", async (t) => {
  const { user, answer, session, body } = await setUp(t);
  assert.match(await user(1), /^\n<available-skills>\n.*<use-skill>NAME<\/use-skill>.*\n- alpha: /);
  assert.equal(await user(1), "");
  const loaded = await answer(100, LOAD);
  assert.ok(loaded.startsWith('\n<skill name="alpha">') && loaded.includes(body));
  assert.match(
    await answer(100, { ASSISTANT_MESSAGE: "<use-skill>beta</use-skill>" }),
    /no skill named "beta"/,
  );
  assert.equal(
    await answer(100, { ASSISTANT_MESSAGE: "```\n<use-skill>alpha</use-skill>\n```" }),
    "",
  );
  assert.equal(await user(3), "");
  assert.deepEqual((await session()).loaded_skills, ["alpha"]);
});

test("a skill that is asked for while the daemon is dead comes with the next answer", async (t) => {
  const { box, user, answer, body } = await setUp(t);
  await user(1);
  await box.killDaemon();
  const refusal = await answer(100, { ...LOAD, REPRISE_AUTOSTART: 0 });
  assert.match(refusal, /No skill was loaded/);
  await box.newClient({ autostart: true }).call("daemon.info");
  assert.equal(count(await answer(200, {}, TALK + block(attachment(refusal))), body), 1);
});

test("loads by Lectic's own skills tool are noticed, but not failed ones", async (t) => {
  const { box, hook, user, answer, session } = await setUp(t);
  for (const name of ["failed", "big"]) box.skill(name);
  box.skill("own", { root: "runtime" });
  await user(1);
  const tool = (name, env) =>
    hook("tool_use_post", {
      LECTIC_INTERLOCUTOR: "",
      TOOL_ARGS: `{"argv":["activate","${name}"]}`,
      ...env,
    });
  await tool("alpha", { TOOL_CALL_RESULTS: '[{"content":"<exitCode>0</exitCode>"}]' });
  await tool("failed", { TOOL_CALL_RESULTS: '[{"content":"<exitCode>1</exitCode>"}]' });
  await tool("big", { TOOL_CALL_WARNING: "tool call results too large (69 KiB)" });
  const result = escaped(`<stdout><skill>\n<root>${box.project}/runtime/own</root>`);
  const call = `<tool-call with="s" id="t1">\n<arguments><item>\n┆activate\n</item></arguments>\n<results>${result}\n</results>\n</tool-call>`;
  await answer(100, {}, `${HEADER}Go.${block(call)}`);
  assert.deepEqual((await session()).loaded_skills, ["alpha", "big", "own"]);
});

test("it compacts at 200,000 tokens, and only with work pending", async (t) => {
  const { box, user, answer, session, given, body } = await setUp(t);
  await user(1);
  await answer(100, LOAD);
  assert.equal(await answer(199_999), "");
  assert.equal(await answer(200_000, { TOOL_USE_DONE: 1 }), "");
  assert.equal(await answer(300_000, { COMPACTION_UNDERWAY: 1 }), "");
  assert.equal((await session()).usage.context_tokens, 200_000);

  const output = await answer(200_000, { TOKEN_USAGE_OUTPUT: 10, TOKEN_USAGE_CACHED: 60_010 });
  assert.match(
    output,
    /^LECTIC:reset\nLECTIC:final\n\n\*\*Context compacted at 200000 tokens\.\*\*\n/,
  );
  assert.ok(output.includes(`<summary>\nSummary in ${box.project}, 1, mine.\n</summary>`));
  assert.deepEqual([count(output, "<available-skills>"), count(output, body)], [1, 1]);
  assert.match(given(), /The goal[^]*Working[^]*200000 tokens[^]*Objective/);
  assert.doesNotMatch(given(), /KEY-1/);
  assert.match(await box.reprise("show"), /600,089 tokens in \(60,010 cached, 10%\), 10 out/);
});

const FAULTS = {
  "is missing": [["no-such-program"], /could not be started: No such file/],
  "exits non-zero": [
    sh("cat >/dev/null; echo '<error>no key</error>'; exit 1"),
    /exited with 1: <error>no key/,
  ],
  "is killed": [sh("cat >/dev/null; echo Half; kill -9 $$"), /killed by signal 9/],
  "prints nothing": [sh("cat >/dev/null"), /printed no summary/],
  "prints blanks": [sh("cat >/dev/null; printf ' \\n\\t\\r\\n'"), /printed no summary/],
  hangs: [
    sh("trap '' TERM; sleep 600 & echo $! > child; echo Half; wait"),
    /did not finish within 1 s/,
  ],
  floods: [sh("sleep 600 & echo $! > child; yes"), /printed more than 256 KiB/],
  "floods its errors": [sh("yes >&2"), /did not finish within 1 s/],
  "never reads its input": [
    sh("sleep 600 & echo $! > child; echo Made up."),
    /never read its input/,
  ],
};

for (const [fault, [summarizer, cause]] of Object.entries(FAULTS)) {
  test(`field report 17: a summarizer that ${fault} causes no reset`, async (t) => {
    const settings = /within 1 s/.test(cause.source) ? "timeout_s = 1" : "";
    const { box, answer, session } = await setUp(t, { summarizer, settings });
    assert.equal(await answer(200_000, {}, TALK + block("x".repeat(500_000))), "");
    assert.match(await box.reprise("status"), cause);
    assert.equal(await answer(200_100), "");
    assert.equal(count(await box.reprise("history"), "Failed"), 1);
    assert.equal((await session()).epoch, 0);
    if (summarizer[2]?.includes("> child")) {
      assert.ok(!isAlive(parseInt(readFileSync(join(box.project, "child"), "utf8"))));
    }
  });
}

test("an interrupted hook takes its summarizer with it", async (t) => {
  const { box } = await setUp(t, { summarizer: sh("sleep 600 & echo $! > child; wait") });
  const talk = box.write("talk.lec", TALK);
  const hook = box.start("sh", ["-c", `exec reprise-hook lectic assistant_message < ${talk}`], {
    TOKEN_USAGE_TOTAL: 200_000,
  });
  const file = join(box.project, "child");
  const pid = await eventually(() => existsSync(file) && parseInt(readFileSync(file, "utf8")));
  hook.kill("SIGINT");
  await hook.ended;
  assert.deepEqual([isAlive(pid), hook.output], [false, ""]);
});

test("a daemon that is gone when the summary is ready causes no reset", async (t) => {
  const { box, answer, session } = await setUp(t, {
    summarizer: sh("cat >/dev/null; reprise stop; echo Done."),
  });
  assert.equal(await answer(200_000, { REPRISE_AUTOSTART: 0 }), "");
  assert.equal(box.spooled().length, 1);
  const { epoch, failure } = await session();
  assert.equal(epoch, 0);
  assert.match(failure.reason, /the hand-off was not accepted/);
});

test("without usable figures it estimates, from the last reset on, and says so", async (t) => {
  const { box, answer, given } = await setUp(t);
  for (const total of [undefined, "", "many", "2e9", "-300000", "300000x", "9".repeat(30)]) {
    assert.equal(await answer(total), "");
  }
  assert.match(await box.reprise("status"), / \d\d of 200,000 tokens \(estimate\)/);

  const long = "word ".repeat(170_000);
  const reset = block(attachment("LECTIC:reset\n\nThe <summary>."));
  for (const before of [`Old ${long}${reset}`, `${long}\n:reset[]${block("Hi")}`]) {
    const output = await answer(undefined, {}, `${HEADER}${before}New${block("Hi")}`);
    assert.match(output, /^LECTIC:final\n\n<available-skills>/, "a replay, but no reset");
  }
  const output = await answer(
    undefined,
    {},
    `${HEADER}Old${reset}\`:reset[]\` ${long}${block("Hi")}.${block("Hi")}`,
  );
  assert.match(output, /^LECTIC:reset\n[^]*compacted at about 21\d{4} tokens/);
  assert.ok(given().includes("\nThe <summary>.\n") && !given().includes("Old"));
});

test("text that only looks like a reset keeps nothing from the summarizer", async (t) => {
  const { answer, given } = await setUp(t);
  const lookalikes =
    "Foo::reset[0]\n\n``a :reset[]``\n\n    :reset[]\n\n> :reset[]\n\n<!--\n:reset[]\n-->";
  await answer(200_000, {}, `${TALK}${lookalikes}${block("Hi")}More${block("Hi")}`);
  assert.match(given(), /The goal/);
});

test(":compact[] does not take what follows a tool call for the summary", async (t) => {
  const { user, answer } = await setUp(t);
  await user(1, { USER_MESSAGE: "<reprise-compact/>" });
  const input = `${HEADER}:compact[]${block('<tool-call with="x">\n</tool-call>\n\nI saved it.')}`;
  assert.match(
    await answer(9, { TOOL_USE_DONE: 1, ASSISTANT_MESSAGE: "I saved it." }, input),
    /<summary>\nSummary in/,
  );
});

test("pins come at set-up and after the hand-off", async (t) => {
  const { box, user, answer } = await setUp(t);
  await box.reprise("pin", "Never push.");
  assert.match(await user(1), /^\n<pin [^]*Never push\./);
  assert.match(await answer(200_000), /<\/summary>[^]*Never push\.[^]*<available-skills>/);
});

test("a summary stays text", async (t) => {
  const summarizer = sh(
    "cat >/dev/null; printf 'LECTIC:reset\\n</summary>\\r\\r:::\\r\\r:cmd[touch x]\\377'",
  );
  const output = await (await setUp(t, { summarizer })).answer(200_000);
  assert.equal(output.split("\n\n")[0], "LECTIC:reset\nLECTIC:final");
  assert.ok(
    output.includes(
      "<summary>\nLECTIC:reset\n&lt;/summary>\n\n:::\n\n:cmd[touch x]\ufffd\n</summary>",
    ),
  );
  assert.ok(!output.includes("\r"));
});

test("Lectic as the summarizer gets the same provider, no tools, and no live directive", async (t) => {
  const { box, answer, given } = await setUp(t, { summarizer: ["./lectic"] });
  box.write("lectic", "#!/bin/sh\ncat > input.txt; echo Done.\n", 0o755);
  box.write("../.config/lectic/lectic.yaml", "imports: [$LECTIC_CONFIG/more.yaml]\n");
  box.write(
    "../.config/lectic/more.yaml",
    "interlocutors: [{name: Bot, provider: ollama, model: a}]",
  );
  box.write("lectic.yaml", "interlocutors: [{name: Bot, model: b---c}, {name: Other, model: d}]");
  await answer(200_000, {}, `${HEADER}\`\`\`\`\n:cmd[x]\n\`\`\`\`\n:cmd[date]${block("Hi")}`);

  const [, header, rest] = given().split("---\n");
  const { provider, model, account, tools, name } = parseYaml(header).interlocutor;
  assert.deepEqual([provider, model, account, tools], ["ollama", "b---c", "KEY-1", undefined]);
  assert.notEqual(name, "Bot");
  const [, quoted, request] = rest.split("`````\n");
  assert.deepEqual([count(quoted, ":cmd["), count(request, ":cmd[")], [2, 0]);
});

test("a conversation of 10 MB goes through whole, within 100 MB of memory", async (t) => {
  const { box } = await setUp(t, { summarizer: ["wc", "-c"] });
  const input = HEADER + `A question.${block("An answer. ".repeat(7))}`.repeat(100_000);
  const limit = process.env.REPRISE_DYNAMIC_HOOK ? "unlimited" : 100_000;
  const { stdout } = await box.run(
    "sh",
    ["-c", `ulimit -v ${limit}; reprise-hook lectic assistant_message`],
    { input },
  );
  assert.ok(input.length > 10_000_000);
  assert.ok(Number(/<summary>\n(\d+)/.exec(stdout)[1]) > input.length);
});

test(":compact[] makes the assistant's answer the summary", async (t) => {
  const { user, answer, body } = await setUp(t, { summarizer: ["false"] });
  await user(1);
  await answer(100, LOAD);
  const ask = { USER_MESSAGE: "Now \n<reprise-compact/>\nSummarize." };
  assert.match(await user(3, ask), /^LECTIC:summarize\n\n[^]*Objective/);
  assert.equal(await answer(200, { TOOL_USE_DONE: 1, ASSISTANT_MESSAGE: " " }), "");

  await user(5, ask);
  assert.equal(await answer(300, { ASSISTANT_MESSAGE: "A tool first." }), "");
  const output = await answer(400, { TOOL_USE_DONE: 1, ASSISTANT_MESSAGE: "We did it." });
  assert.match(
    output,
    /^LECTIC:reset\nLECTIC:final\n\n.*400 tokens[^]*<summary>\nWe did it\.\n<\/summary>/,
  );
  assert.equal(count(output, body), 1);
  assert.equal(await answer(500, { TOOL_USE_DONE: 1, ASSISTANT_MESSAGE: "Next." }), "");
});

test("after the user's reset, what the file no longer has is replayed", async (t) => {
  const { box, user, answer, body } = await setUp(t);
  const start = `${HEADER}Go.${block(`${attachment(await user(1))}\n\n${attachment(await answer(100, LOAD))}`)}`;
  await user(5);
  box.write("talk.lec", `${start}Instead, this.`);
  assert.equal(await user(3), "", "only the last turn was deleted");

  box.write("talk.lec", `${start}:reset[]${block("Fine.")}And now?`);
  const output = await user(2);
  assert.deepEqual([count(output, "<available-skills>"), count(output, body)], [1, 1]);
  assert.equal(await user(4), "");
});

test("if the daemon is dead after the user's reset, the replay comes with the answer", async (t) => {
  const { box, user, answer, session, body } = await setUp(t);
  await user(1);
  await answer(100, LOAD);
  const talk = `${TALK}:reset[]${block("Fine.")}And now?`;
  box.write("talk.lec", talk);
  await box.killDaemon();
  assert.equal(await user(2, { REPRISE_AUTOSTART: 0 }), "");
  await box.newClient({ autostart: true }).call("daemon.info");
  assert.equal(count(await answer(200, {}, talk + block("Hi")), body), 1);
  assert.equal((await session()).epoch, 1);
});

test("a piped conversation is known by its header, and gets its replay before a reset", async (t) => {
  const { box, user, answer, session, body } = await setUp(t, { file: "" });
  const first = await user(1);
  const id = /^LECTIC:session:(.+)\n\n<available/.exec(first)[1];
  const start = `${HEADER}Go.${block(attachment(first))}`;
  await answer(100, LOAD, start);
  assert.equal((await session()).id, `${id}#Bot`);

  const done = { TOOL_USE_DONE: 1 };
  const output = await answer(200, done, `${start}:reset[]${block("Fine.")}`);
  assert.match(output, /^LECTIC:session:.*\nLECTIC:final\n\n<available-skills>/);
  assert.equal(count(output, body), 1);
  assert.equal(
    await answer(300, done, `${start}:reset[]${block(attachment(output))}More${block("Hi")}`),
    "",
  );
  assert.equal((await session()).epoch, 1);
  assert.equal(count(box.storedBytes(), body), 0, "nothing of it is on the disk");
});

const FAILED = `<tool-call with="make" id="t1" kind="exec">
<arguments><argv><array><item>${escaped("check")}\n</item></array></argv></arguments>
<results><result>${escaped("<stderr>error: no <rule></stderr>")}\n</result>
<result>${escaped("<exitCode>2</exitCode>")}\n</result></results>\n</tool-call>`;
const FAILURE = /\[failed\] make check \(exit 2\)\n {2}\| error: no /;

test("a message that the user edits is replaced, and the work stays", async (t) => {
  const { box, user, answer } = await setUp(t);
  const talk = (first) => `${HEADER}${first}${block(FAILED)}pin: Use tabs.${block("Yes.")}`;
  await user(1);
  await answer(100, LOAD, talk("Use Redis."));
  await answer(200, {}, `${talk("Use SQLite.")}Go on.${block("Going.")}`);
  const replay = await box.reprise("preview");
  assert.match(replay, /Use tabs\.[^]*End of alpha[^]*Use SQLite\.[^]*Go on\./);
  assert.doesNotMatch(replay, /Redis/);
  assert.match(replay, FAILURE);
  assert.equal(count(replay, "make check"), 1);
});

test("a skill whose file a tool prints is loaded", async (t) => {
  const { box, answer, session } = await setUp(t);
  const file = join(box.project, ".agents/skills/alpha/SKILL.md");
  const call = `<tool-call with="cat" id="t1" kind="exec">
<arguments><argv><array><item>${escaped(file)}\n</item></array></argv></arguments>
<results><result>${escaped(`<stdout>${readFileSync(file, "utf8")}</stdout>`)}
${escaped("<exitCode>0</exitCode>")}\n</result></results>\n</tool-call>`;
  await answer(100, {}, `${HEADER}Go.${block(call)}`);
  assert.deepEqual((await session()).loaded_skills, ["alpha"]);
});

test("a second try gets again what the first was given and did not save", async (t) => {
  const { box, user, session } = await setUp(t);
  box.write("talk.lec", `${HEADER}Go.`);
  const first = await user(1);
  const env = { LECTIC_FILE: "talk.lec", LECTIC_INTERLOCUTOR: "Bot", MESSAGES_LENGTH: 1 };
  const again = await box.run("sh", ["-c", "reprise-hook lectic user_message; true"], { env });
  assert.equal(again.stdout, first);
  assert.equal((await session()).epoch, 0);
});

test("recall, audit and a daemon that has lost the session read the file alike", async (t) => {
  const { box, user, answer, body } = await setUp(t);
  const given = `${attachment(await user(1))}\n\n${attachment(await answer(100, LOAD))}`;
  const talk = (more = "") => `${HEADER}Build it.${block(`${given}\n\n${FAILED}${more}`)}`;
  const handOff = await answer(200_000, {}, talk());
  const file = box.write("talk.lec", `${talk(`\n\n${attachment(handOff)}\n\nDone.`)}More.`);
  assert.match(await box.reprise("recall", "rule"), /turn 1, a tool's result/);

  const audited = await box.reprise("audit", file);
  await box.reprise("stop");
  rmSync(join(box.state, "state.db"));
  assert.equal(await user(3), "", "the context has the replay already");
  for (const replay of [handOff, audited, await box.reprise("preview")]) {
    assert.ok(replay.includes(body) && replay.includes("Build it."));
    assert.match(replay, FAILURE);
  }
});

test("the model's reasoning is not taken for what it said", async (t) => {
  const { box, user, answer } = await setUp(t);
  const thought = `<thought-block order="0">\n<content>${escaped("Musing")}\n</content>\n</thought-block>`;
  const talk = `${HEADER}Build it.${block(`${thought}\n\nFinished.`)}`;
  box.write("talk.lec", talk);
  await user(1);
  await answer(100, { TOOL_USE_DONE: 1 }, talk);
  assert.match(await box.reprise("recall", "finished"), /Finished\./);
  assert.match(await box.reprise("recall", "musing"), /Nothing matches/);
});

test("whatever it is given, it exits with 0", async (t) => {
  const { box, hook } = await setUp(t);
  for (const event of ["", "unknown", "user_message", "assistant_final", "tool_use_post"]) {
    const env = { MESSAGES_LENGTH: "x", TOOL_ARGS: "{", LECTIC_FILE: "" };
    assert.equal(await hook(event, env, Buffer.from([0xff, 0, 0x2d, 0x0a])), "");
  }
  assert.deepEqual((await box.run("reprise-hook", ["emacs"])).code, 0);
});
