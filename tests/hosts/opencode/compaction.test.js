import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { count, eventually, labels } from "../../support/sandbox.js";
import { SUMMARY } from "../mock-model.js";
import { bash, COMPACTS_AT, FILLER, FULL, nativeSkill, OpenCode, useSkill } from "./driver.js";
import { withoutWords, wordsIn } from "../../support/words.js";
import { afterSummaries, assertHolds, assertLacks } from "../requests.js";

const LOADS = [nativeSkill("audit"), useSkill("deploy")];
const kinds = (requests) => requests.map(({ kind }) => kind).join(" ");

test("without Reprise, neither body is in the first request after compaction", async (t) => {
  const oc = new OpenCode(t);
  const bodies = [oc.box.skill("audit", { size: 6000 }), oc.box.skill("deploy", { size: 40_000 })];
  await (await oc.configure({ connect: false })).start();
  const script = [nativeSkill("audit"), nativeSkill("deploy"), ...FILLER, FULL];
  const requests = await oc.say(await oc.newSession(), script);
  assert.equal(kinds(requests), "turn turn turn turn turn turn summary turn");
  for (const body of bodies) assert.equal(count(requests[2].text, body), 1);
  assertLacks(requests.at(-1), ...bodies);
});

describe("OpenCode with Reprise", () => {
  let oc, audit, deploy, release;
  before(async () => {
    oc = new OpenCode();
    audit = oc.box.skill("audit", { size: 6000 });
    deploy = oc.box.skill("deploy", { size: 40_000, root: ".codex/skills" });
    release = oc.box.skill("release", { "disable-model-invocation": true });
    oc.box.skill("unused");
    const agent = { careful: { mode: "primary", prompt: "You are the careful agent." } };
    await (await oc.configure({ agent })).start();
  });
  after(() => oc.box.close());

  /** A session whose two skills are too far back for a compaction to keep. */
  async function sessionWithSkills() {
    const id = await oc.newSession();
    await oc.say(id, [...LOADS, ...FILLER]);
    return id;
  }

  test("the first request has the catalog, describing only what OpenCode does not", async () => {
    const [first] = await oc.say(await oc.newSession());
    assertHolds(first);
    assert.match(first.text, /\n- audit\n- deploy: Does the deploy job\.\n- unused\n<\/avail/);
    assert.equal(first.messages.at(-1).content, "Please go on.");
  });

  test("automatic compaction in a tool loop: all is back at once, 10 times of 10", async () => {
    for (let trial = 0; trial < 10; trial++) {
      const script = [...LOADS, ...FILLER, FULL, bash("true")];
      const requests = await oc.say(await oc.newSession(), script);
      // One request for each step, one for the summary and one for the last answer: no extra.
      assert.equal(kinds(requests), "turn turn turn turn turn turn summary turn turn");
      const [summary, first, second] = requests.slice(-3);
      assertHolds(first, audit, deploy);
      assert.match(first.text, /\n- unused\n/);
      assert.deepEqual(second.messages.slice(0, first.messages.length), first.messages);
      assert.doesNotMatch(summary.text, /<available-skills>/);
    }
  });

  test("manual compaction, then a second and a third", async () => {
    const id = await sessionWithSkills();
    assert.equal(kinds(await oc.compact(id)), "summary");
    const [first, ...rest] = await oc.say(id, [...FILLER, FULL, ...FILLER, FULL]);
    assert.equal(afterSummaries(rest).length, 2);
    for (const request of [first, ...afterSummaries(rest)]) assertHolds(request, audit, deploy);
    assert.equal((await oc.ask("session.get", id)).epoch, 3);
  });

  test("compactions so close that one's kept tail holds the other's summary", async () => {
    const id = await sessionWithSkills();
    for (let i = 0; i < 2; i++) {
      await oc.say(id);
      await oc.compact(id);
    }
    const [first] = await oc.say(id);
    assert.equal(count(first.text, SUMMARY), 2);
    assertHolds(first, audit, deploy);
    const { compactions } = await oc.ask("session.history", id);
    assert.deepEqual(
      compactions.map(({ undone }) => undone),
      [false, false],
    );
  });

  test("a switch to a small model after a compaction gets a replay that suits it", async () => {
    const id = await sessionWithSkills();
    await oc.compact(id);
    await eventually(async () => (await oc.ask("session.get", id)).owed);
    const [first] = await oc.say(id, [], { model: { providerID: "opencode", modelID: "small" } });
    assertHolds(first, audit);
    assertLacks(first, deploy);
    assert.match(await oc.box.reprise("history", id), /left out +deploy +over budget: .* of 6400/);
  });

  test("field report 84: it compacts where that is said", async () => {
    const id = await oc.newSession();
    assert.equal(kinds(await oc.say(id, [bash("true", COMPACTS_AT - 1000)])), "turn turn");
    assert.equal((await oc.ask("session.get", id)).compacts_at, COMPACTS_AT);
    assert.equal(kinds(await oc.say(id, [FULL])), "turn summary turn");
  });

  test("compaction after the provider refuses a request as too long", async () => {
    const error = { code: "context_length_exceeded", message: "maximum context length is 100000" };
    const requests = await oc.say(await sessionWithSkills(), [{ status: 400, error }]);
    assert.equal(kinds(requests), "turn summary turn");
    assertHolds(requests[2], audit, deploy);
  });

  test("a restart of OpenCode changes no byte, and the next compaction works", async () => {
    const id = await sessionWithSkills();
    const earlier = (await oc.say(id, [FULL])).at(-1);
    await oc.restart();
    const [resumed, ...rest] = await oc.say(id, [...FILLER, FULL]);
    assert.deepEqual(resumed.messages.slice(0, earlier.messages.length), earlier.messages);
    assertHolds(resumed, audit, deploy);
    assertHolds(afterSummaries(rest)[0], audit, deploy);
    const session = await oc.ask("session.get", id);
    assert.equal(session.epoch, 2);
    assert.ok(session.resumed);
  });

  test("a restart of OpenCode between the compaction and the next request", async () => {
    const id = await sessionWithSkills();
    await oc.compact(id);
    await oc.restart();
    assertHolds((await oc.say(id))[0], audit, deploy);
    assert.equal((await oc.ask("session.get", id)).compactions, 1);
  });

  test("kill -9 of the daemon just before a compaction, and again after it", async () => {
    const before = () => oc.box.killDaemon();
    const script = [...LOADS, ...FILLER, { ...FULL, before }, { ...bash("true"), before }];
    const [first, second] = (await oc.say(await oc.newSession(), script)).slice(-2);
    assertHolds(first, audit, deploy);
    assert.deepEqual(second.messages.slice(0, first.messages.length), first.messages);
  });

  test("a skill in the kept tail is not doubled, and comes back once it has left", async () => {
    const id = await oc.newSession();
    const script = [useSkill("deploy"), ...FILLER, nativeSkill("audit"), FULL, ...FILLER, FULL];
    const [first, second] = afterSummaries(await oc.say(id, script));
    assertHolds(first, audit, deploy);
    assertHolds(second, audit, deploy);
    const { compactions } = await oc.ask("session.history", id);
    assert.deepEqual(labels(compactions[0].replayed), [
      "catalog",
      "skill:deploy",
      "words",
      "notice",
    ]);
    assert.equal(compactions[0].omitted[0].reason, "host_keeps");
    assert.deepEqual(labels(compactions[1].replayed), [
      "catalog",
      "skill:audit",
      "skill:deploy",
      "words",
      "notice",
    ]);
  });

  test("field report 11: a switched model and agent stay, and the session gets its title", async () => {
    const id = await sessionWithSkills();
    const model = { providerID: "opencode", modelID: "m2" };
    const requests = await oc.say(id, [FULL], { model, agent: "careful", variant: "deep" });
    const first = requests.at(-1);
    assertHolds(first, audit, deploy);
    assert.equal(first.model, "m2");
    assert.equal(first.options.reasoning_effort, "high");
    assert.match(first.text, /You are the careful agent/);

    const replay = await oc.ask("session.preview", id);
    assert.deepEqual([replay.model.modelID, replay.agent], ["m2", "careful"]);
    assert.equal((await oc.api("GET", `/session/${id}`)).title, "A title");
    for (const { kind, text } of oc.model.requests) {
      if (kind === "title") assert.doesNotMatch(text, /<available-skills>/);
    }
  });

  test("field report 4: slash commands come back as earlier requests; one-shots by name", async () => {
    const id = await oc.newSession();
    await oc.post(id, "command", { command: "audit", arguments: "PR-1234" });
    const [invoked] = await oc.post(id, "command", { command: "release", arguments: "v2 --push" });
    assert.match(invoked.text, /v2 --push/);
    const first = (await oc.say(id, [...FILLER, FULL])).at(-1);
    assertHolds(first, audit);
    assertLacks(first, release);
    assert.match(first.text, /were an earlier request[^]*PR-1234/);
    assert.ok(wordsIn(first).includes("answered: /release v2 --push"));
    assert.doesNotMatch(withoutWords(first.text), /v2 --push/);
    assert.match(first.text, /already invoked: release\./);
  });

  test("a failed summary changes nothing, and is in the history", async () => {
    const id = await sessionWithSkills();
    oc.model.failSummaries = true;
    await oc.compact(id).finally(() => (oc.model.failSummaries = false));
    await eventually(async () => (await oc.ask("session.history", id)).failures.length === 1);
    assert.match(await oc.box.reprise("history", id), /Failed .* the mock refuses/);
    const { epoch, compacting } = await oc.ask("session.get", id);
    assert.deepEqual({ epoch, compacting }, { epoch: 0, compacting: false });

    // OpenCode spends the next prompt on trying again.
    assert.equal(kinds(await oc.say(id)), "summary");
    assertHolds((await oc.say(id))[0], audit, deploy);
  });

  test("status and history tell the truth", async () => {
    const id = await oc.newSession();
    const requests = await oc.say(id, [...LOADS, ...FILLER, FULL]);
    const sum = (field) => requests.reduce((total, { usage }) => total + usage[field], 0);
    const context = requests.at(-1).usage.total_tokens;
    await eventually(async () => (await oc.ask("session.get", id)).usage.context_tokens);
    assert.deepEqual((await oc.ask("session.get", id)).usage, {
      context_tokens: context,
      input_tokens: sum("prompt_tokens"),
      output_tokens: sum("completion_tokens"),
      cached_tokens: 700 * requests.length,
    });

    const shown = context.toLocaleString("en");
    const status = (await oc.box.reprise("status"))
      .split("\n\n")
      .find((it) => it.includes(id.slice(0, 8)));
    assert.match(status, new RegExp(`context +\\[-+\\] +0%  ${shown} of 200,000 tokens`));
    assert.match(status, /skills +audit, deploy\n/);
    assert.match(
      status,
      /compactions +1, the last .*: restored catalog, deploy, audit, 1 message of yours, notice$/m,
    );
    const history = await oc.box.reprise("history");
    assert.match(history, new RegExp(`Compaction 1 .* 141,050 -> ${shown} tokens`));
    assert.match(history, /restored +deploy +10,\d\d\d tokens/);
    assert.equal((await oc.ask("session.history", id)).compactions[0].summary, SUMMARY);
  });
});
