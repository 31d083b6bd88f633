import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BIN, Sandbox, SOURCE } from "../support/sandbox.js";

const ESCAPE = "\x1b";

async function withSession(t) {
  const box = new Sandbox(t);
  box.skill("alpha");
  box.skill("large", { size: 90_000 });
  const call = box.session("ses_abc", { context_window: 100_000, model: "m1", agent: "build" });
  for (const name of ["alpha", "large"]) await call("skills.load", { name });
  await call("session.usage", { input_tokens: 90_000, output_tokens: 500 });
  await call("session.compacted");
  await call("session.usage", { input_tokens: 41_000, output_tokens: 200 });
  return { box, call };
}

async function failure(box, ...args) {
  const { code, stdout, stderr } = await box.run("reprise", args);
  assert.equal(stdout, "");
  return `${code} ${stderr}`;
}

test("an empty view says what to do next", async (t) => {
  const box = new Sandbox(t);
  assert.match(await box.reprise(), /is running[^]*No sessions yet\. Run `reprise connect/);
  assert.match(await box.reprise("sessions"), /`reprise` shows which agents are connected/);
  assert.match(
    await box.reprise("skills"),
    /~\/project\/\.opencode\/skills\n[^]*~\/\.claude\/skills\n[^]*NAME\/SKILL\.md/,
  );
  assert.match(await failure(box, "show"), /^1 reprise: no session in ~\/project; name one/);
  await box.session()("session.message");
  assert.match(await box.reprise("history"), /No compactions yet/);
  assert.match(await box.reprise("preview"), /would replay nothing/);
});

test("the views show a session as it is", async (t) => {
  const { box } = await withSession(t);
  const broken = box.write(".agents/skills/broken/SKILL.md", "# No header");
  const status = await box.reprise("status");
  assert.match(status, /context +\[####------\] {2}41% {2}41,200 of 100,000 tokens\n/);
  assert.match(status, /skills +alpha\n +not restored +large\n/);
  assert.match(
    status,
    /1, the last .*: restored catalog, alpha, notice; left out large \(over budget\)/,
  );
  assert.match(
    status,
    /Problems\n {2}~\/project\/\.agents\/skills\/broken\/SKILL\.md: no front matter/,
  );

  assert.match(
    await box.reprise("sessions"),
    /^ses_abc\n {2}test in ~\/project, .*, 41% full, 1 compaction\n$/,
  );
  assert.match(
    await box.reprise("show", "ses_a"),
    /model +m1\n[^]*131,000 tokens in \(0 cached, 0%\).*\n +over time +█\|▄\n/,
  );
  const history = await box.reprise("history");
  assert.match(history, /90,500 -> 41,200 tokens/);
  assert.match(
    history,
    /left out +large +over budget: its \d+ tokens did not fit in the budget of 20000/,
  );
  assert.match(await box.reprise("preview"), /<skill name="alpha">[^]*End of alpha/);
  assert.match(
    await box.reprise("skills", "ALP*"),
    /^SKILL .*\nalpha +agents-project +Does the alpha job\.\n\nProblems/,
  );
  assert.equal(JSON.parse(await box.reprise("--json")).problems[0].path, broken);
});

test("--json is the daemon's own answer", async (t) => {
  const { box, call } = await withSession(t);
  const json = async (...args) => JSON.parse(await box.reprise(...args, "--json"));
  assert.deepEqual(await json("show"), await call("session.get"));
  assert.deepEqual(await json("history"), await call("session.history"));
  assert.deepEqual(await json("preview"), await call("session.preview"));
  assert.deepEqual(await json("skills"), await box.listSkills());
  assert.deepEqual(await json("sessions"), await box.client.call("session.list"));
});

test("an id is any unique prefix", async (t) => {
  const { box, call } = await withSession(t);
  for (const [id, host] of [["ses_abcd"], ["ses_x"], ["ses_x", "other"]]) {
    await box.session(id, { host: host ?? "test", directory: box.root })("session.message");
  }
  assert.match(await box.reprise("show"), /^ses_abc\n/);
  assert.match(await box.reprise("show", "ses_abc"), /^ses_abc\n/);
  assert.match(
    await failure(box, "show", "ses_x"),
    /ambiguous; it could be other:ses_x, test:ses_x/,
  );
  assert.match(await box.reprise("show", "other:ses"), /host +other/);
  assert.match(await failure(box, "forget", ""), /^[12] /);

  await box.reprise("unload", "--session", "ses_abc", "alpha");
  assert.deepEqual((await call("session.get")).loaded_skills, []);
  assert.equal(await box.reprise("forget", "ses_abc"), "Forgot ses_abc.\n");
  assert.equal(JSON.parse(await box.reprise("sessions", "--json")).sessions.length, 3);
});

test("colour is only for a terminal, and no stored control character reaches one", async (t) => {
  const { box } = await withSession(t);
  await box.session(`${ESCAPE}]0;title\x07`)("session.message");
  const onTerminal = async (env) =>
    (await box.run("script", ["-qec", "reprise status", "/dev/null"], { env })).stdout;
  const coloured = await onTerminal({});
  assert.ok(coloured.includes(`${ESCAPE}[32mrunning`) && !coloured.includes(`${ESCAPE}]`));
  for (const plain of [await onTerminal({ NO_COLOR: "1" }), await box.reprise("status")]) {
    assert.ok(plain.includes("is running") && !plain.includes(ESCAPE));
  }
});

test("call, stop, help and misuse", async (t) => {
  const box = new Sandbox(t);
  assert.equal(await box.reprise("stop"), "The daemon is not running.\n");
  assert.equal(box.daemonPid, undefined);
  const input = JSON.stringify({ session: box.session().ref });
  const piped = await box.run("reprise", ["call", "session.message", "-"], { input });
  assert.equal(JSON.parse(piped.stdout).epoch, 0);
  assert.match(await failure(box, "call", "session.gte"), /^1 .*-32601.*did you mean session\.get/);
  assert.match(await failure(box, "call", "session.get", "{"), /^1 reprise: not valid JSON/);
  assert.match(
    await failure(box, "sesions"),
    /^2 .*unknown command "sesions" \(did you mean sessions/,
  );
  assert.match(await box.reprise("history", "--help"), /Any unique prefix/);
  assert.equal(await box.reprise("stop"), "Stopped the daemon.\n");
  assert.equal((await box.run("flock", ["--nonblock", box.paths.lock, "true"])).code, 0);
});

test("pin says how to give it a text", async (t) => {
  const box = new Sandbox(t);
  assert.match(await failure(box, "pin"), /^2 .*TEXT or --file is required/);
  assert.match(await failure(box, "pin", "Never", "push"), /^2 .*put it in quotes/);
  assert.match(await failure(box, "pin", "--force is banned"), /^2 .*after -- if/);
  assert.match(await failure(box, "pin", "a", "--file", "b"), /^2 .*excludes/);
  assert.match(await box.reprise("pin", "--", "--force is banned"), /^Pinned force-is-banned/);
});

test("the tour of ./dev run works, twice", async (t) => {
  const box = new Sandbox(t);
  for (let i = 0; i < 2; i++) {
    const tour = await box.run(join(SOURCE, "packaging/example/tour.sh"), [join(BIN, "reprise")]);
    assert.equal(tour.code, 0, tour.stderr);
    assert.match(
      tour.stdout,
      /<skill name="commit-message">[^]*Reprise restored 1 skill[^]*Compaction 1 /,
    );
    assert.doesNotMatch(tour.stdout, /\{"/);
  }
  assert.ok(!existsSync(box.state));
  const { stdout } = await box.run("sh", [
    "-c",
    "grep -las 'HOME=/tmp/reprise-[t]our' /proc/*/environ",
  ]);
  assert.equal(stdout, "");
});
