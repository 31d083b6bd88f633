import assert from "node:assert/strict";
import { copyFileSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { count, eventually } from "../../support/sandbox.js";
import { bash, FILLER, FULL, nativeSkill, OPENCODE, OpenCode, useSkill } from "./driver.js";
import { afterSummaries, assertHolds, assertLacks } from "../requests.js";

describe("children, forks, reverts and deletes in Superpowers mode", () => {
  let oc, alpha, beta, bootstrap, edited;
  before(async () => {
    oc = new OpenCode(undefined, { OPENCODE_AGENT_SKILLS_SUPERPOWERS_MODE: "true" });
    [alpha, beta, bootstrap] = ["alpha", "beta", "using-superpowers"].map((it) => oc.box.skill(it));
    edited = oc.box.skill("edited");
    await (await oc.configure({ compaction: { prune: true } })).start();
  });
  after(() => oc.box.close());

  const lastPrompt = async (id) =>
    (await oc.api("GET", `/session/${id}/message`)).findLast(
      ({ info, parts }) => info.role === "user" && parts[0].text === "Please go on.",
    ).info.id;
  const known = async (id) =>
    (await oc.box.client.call("session.list", { id })).sessions.length === 1;

  test("field report 8: a child compacts by itself, and goes with its parent", async () => {
    const id = await oc.newSession();
    const args = { description: "Help", prompt: "Help out.", subagent_type: "general" };
    const script = [useSkill("alpha"), { tool: "task", args }, useSkill("beta"), ...FILLER, FULL];
    const requests = await oc.say(id, script);
    const [inChild] = afterSummaries(requests);
    assertHolds(inChild, beta);
    assertLacks(inChild, alpha, bootstrap);
    assertHolds(requests.at(-1), alpha, bootstrap);
    assertLacks(requests.at(-1), beta);

    const [{ id: childId }] = await oc.api("GET", `/session/${id}/children`);
    const [parent, child] = await Promise.all([id, childId].map((it) => oc.ask("session.get", it)));
    assert.deepEqual([parent.epoch, parent.loaded_skills], [0, ["alpha"]]);
    assert.deepEqual([child.epoch, child.loaded_skills, child.parent], [1, ["beta"], id]);

    await oc.api("DELETE", `/session/${id}`);
    await eventually(async () => !(await known(id)) && !(await known(childId)));
  });

  test("a fork has its source's skills, its own usage, and its own future", async () => {
    const id = await oc.newSession();
    await oc.say(id, [useSkill("alpha"), ...FILLER, FULL]);
    const { id: fork } = await oc.api("POST", `/session/${id}/fork`, {});
    const requests = await oc.say(fork, [nativeSkill("beta"), ...FILLER, FULL]);
    assertHolds(requests[0], alpha, bootstrap);
    assertHolds(requests.at(-1), alpha, beta, bootstrap);

    const total = requests.reduce((sum, { usage }) => sum + usage.prompt_tokens, 0);
    await eventually(async () => (await oc.ask("session.get", fork)).usage.context_tokens);
    const forked = await oc.ask("session.get", fork);
    assert.deepEqual([forked.usage.input_tokens, forked.parent], [total, undefined]);
    assert.deepEqual((await oc.ask("session.get", id)).loaded_skills, ["alpha"]);
  });

  test("a revert past a compaction undoes it, and the loads that came after", async () => {
    const id = await oc.newSession();
    await oc.say(id, [useSkill("alpha")]);
    await oc.say(id, [useSkill("beta"), ...FILLER, FULL]);
    await oc.api("POST", `/session/${id}/revert`, { messageID: await lastPrompt(id) });

    const requests = await oc.say(id, [...FILLER, FULL]);
    for (const request of [requests[0], requests.at(-1)]) {
      assertHolds(request, alpha, bootstrap);
      assertLacks(request, beta);
    }
    const { compactions } = await oc.ask("session.history", id);
    assert.deepEqual(
      compactions.map(({ epoch, undone }) => [epoch, undone]),
      [
        [1, true],
        [3, false],
      ],
    );
  });

  test("a revert to an earlier compaction brings that one's skills back", async () => {
    const id = await oc.newSession();
    await oc.say(id, [useSkill("alpha"), ...FILLER, FULL]);
    await oc.say(id, [useSkill("beta"), ...FILLER, FULL]);
    await oc.api("POST", `/session/${id}/revert`, { messageID: await lastPrompt(id) });
    const [request] = await oc.say(id);
    assertHolds(request, alpha, bootstrap);
    assertLacks(request, beta);
    assert.equal((await oc.ask("session.get", id)).compactions, 1);
  });

  test("a revert of a load alone keeps the epoch", async () => {
    const id = await oc.newSession();
    await oc.say(id, [useSkill("alpha")]);
    await oc.say(id, [useSkill("beta")]);
    await oc.api("POST", `/session/${id}/revert`, { messageID: await lastPrompt(id) });
    assertHolds((await oc.say(id))[0], alpha, bootstrap);
    const { epoch, loaded_skills } = await oc.ask("session.get", id);
    assert.deepEqual([epoch, loaded_skills], [0, ["alpha"]]);
  });

  test("a skill whose tool output is pruned comes back", async () => {
    const id = await oc.newSession();
    await oc.say(id, [useSkill("alpha"), ...FILLER, ...FILLER, ...FILLER]);
    await oc.say(id);
    await oc.say(id);
    await eventually(async () =>
      (await oc.api("GET", `/session/${id}/message`))
        .flatMap(({ parts }) => parts)
        .some((part) => part.tool === "use_skill" && part.state.time.compacted),
    );
    assertHolds((await oc.say(id))[0], alpha, bootstrap);
  });

  test("a skill comes back as OpenCode loaded it, whatever its file holds, in a fork too", async () => {
    const id = await oc.newSession();
    oc.box.skill("edited", { body: "Text that OpenCode has not read." });
    const first = (await oc.say(id, [nativeSkill("edited"), ...FILLER, FULL])).at(-1);
    assertHolds(first, edited);
    assert.match(first.text, /changed since they were loaded: edited\./);

    rmSync(join(oc.box.project, ".agents/skills/edited"), { recursive: true });
    const { id: fork } = await oc.api("POST", `/session/${id}/fork`, {});
    const forked = await oc.say(fork, [...FILLER, FULL]);
    for (const request of [forked[0], forked.at(-1)]) assertHolds(request, edited);
    assert.match(forked.at(-1).text, /no longer usable: edited\./);
  });

  test("a session that the daemon has lost is rebuilt from its history", async () => {
    const id = await oc.newSession();
    await oc.say(id, [useSkill("alpha"), ...FILLER, FULL]);
    await oc.box.reprise("stop");
    rmSync(join(oc.box.state, "state.db"));
    assertHolds((await oc.say(id))[0], alpha, bootstrap);
  });

  test("a skill that is added mid-session is announced once, and moves nothing", async () => {
    const id = await oc.newSession();
    const [earlier] = await oc.say(id);
    oc.box.skill("newcomer");
    await oc.say(id);
    const [later] = await oc.say(id);
    assert.equal(count(later.text, "- newcomer: Does the newcomer job."), 1);
    assert.deepEqual(later.messages.slice(0, earlier.messages.length), earlier.messages);
  });
});

test("field report 20: OpenCode goes on while the daemon is frozen, and no event is lost", async (t) => {
  const oc = new OpenCode(t);
  const [alpha, beta] = ["alpha", "beta"].map((name) => oc.box.skill(name));
  await (await oc.configure()).start();
  const id = await oc.newSession();
  const early = await oc.say(id, [useSkill("alpha")]);

  process.kill(oc.box.daemonPid, "SIGSTOP");
  const frozen = await oc.say(id, [nativeSkill("beta"), ...FILLER, FULL]);
  assertHolds(frozen[0], alpha);
  assert.equal(afterSummaries(frozen).length, 1);
  assert.notDeepEqual(oc.box.spooled(), []);

  process.kill(oc.box.daemonPid, "SIGCONT");
  const late = await oc.say(id);
  assertHolds(late[0], alpha, beta);
  const total = [...early, ...frozen, ...late].reduce((sum, it) => sum + it.usage.prompt_tokens, 0);
  await eventually(async () => (await oc.ask("session.get", id)).usage.input_tokens === total);
  assert.equal((await oc.ask("session.get", id)).epoch, 1);
});

test("field report 20: OpenCode goes on with no daemon at all, and no event is lost", async (t) => {
  const oc = new OpenCode(t);
  const alpha = oc.box.skill("alpha");
  await (await oc.configure()).start({ REPRISE_AUTOSTART: "0" });
  const id = await oc.newSession();
  const requests = await oc.say(id, [useSkill("alpha"), nativeSkill("alpha"), ...FILLER, FULL]);
  assert.match(requests[1].messages.at(-1).content, /Reprise: no daemon is running/);
  assert.equal(oc.box.daemonPid, undefined);

  await oc.box.client.call("daemon.info");
  assertHolds((await oc.say(id))[0], alpha);
  assert.deepEqual((await oc.ask("session.get", id)).loaded_skills, ["alpha"]);
});

test("field report 5: a plugin that is loaded twice injects once", async (t) => {
  const oc = new OpenCode(t);
  const alpha = oc.box.skill("alpha");
  await oc.configure();
  const plugins = join(oc.configFolder, "plugins");
  copyFileSync(join(plugins, "reprise.js"), join(plugins, "again.js"));
  await oc.start();
  const id = await oc.newSession();
  assertHolds((await oc.say(id, [useSkill("alpha"), ...FILLER, FULL])).at(-1), alpha);
  assert.equal((await oc.ask("session.get", id)).epoch, 1);
});

test("without the transform hook, the replay is stored as a message", async (t) => {
  const oc = new OpenCode(t);
  const alpha = oc.box.skill("alpha");
  await oc.configure();
  const plugin = join(oc.configFolder, "plugins/reprise.js");
  const source = readFileSync(plugin, "utf8");
  renameSync(oc.box.write("older.js", source.replace("messages.transform", "unknown")), plugin);
  await oc.start();

  const id = await oc.newSession();
  const options = {
    model: { providerID: "opencode", modelID: "m2" },
    agent: "plan",
    variant: "deep",
  };
  await oc.say(id, [useSkill("alpha")], options);
  assertHolds((await oc.say(id, FILLER, options))[0], alpha);
  await oc.compact(id);
  const stored = await eventually(async () =>
    (await oc.api("GET", `/session/${id}/message`)).find(
      ({ parts }) => parts.length === 4 && parts.every((part) => part.synthetic),
    ),
  );
  assert.equal(stored.info.agent, "plan");
  assert.deepEqual(stored.info.model, { ...options.model, variant: "deep" });
  assertHolds((await oc.say(id, [], options))[0], alpha);
});

test("`opencode run` ends by itself, and its last usage is recorded", async (t) => {
  const oc = new OpenCode(t);
  const alpha = oc.box.skill("alpha");
  await oc.configure();
  oc.model.script = [useSkill("alpha"), ...FILLER, FULL, bash("true")];
  const { code, stderr } = await oc.box.run(OPENCODE, ["run", "Please go on."]);
  assert.equal(code, 0, stderr);
  const requests = oc.model.requests.filter(({ kind }) => kind !== "title");
  assertHolds(afterSummaries(requests)[0], alpha);
  const [session] = (await oc.box.client.call("session.list")).sessions;
  assert.equal(session.usage.context_tokens, requests.at(-1).usage.total_tokens);
});
