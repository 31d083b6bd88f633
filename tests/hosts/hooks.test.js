// Claude Code, Codex and Gemini CLI, connected by `reprise connect`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { count, eventually } from "../support/sandbox.js";
import { withoutWords, wordsIn } from "../support/words.js";
import { ClaudeCode } from "./claude-code/driver.js";
import { Codex } from "./codex/driver.js";
import { GeminiCli } from "./gemini-cli/driver.js";
import { afterSummaries, assertEveryLine, assertLacks } from "./requests.js";

for (const Host of [ClaudeCode, Codex, GeminiCli]) {
  /** A connected host with a short skill, a long one, and one in a folder that it does not read. */
  async function setUp(t, { prepare, ...settings } = {}) {
    const agent = new Host(t);
    const { box, skillRoot: root } = agent;
    const bodies = [
      box.skill("audit", { root, size: 2000 }),
      box.skill("deploy", { root, size: 40_000 }),
    ];
    const foreign = box.skill("foreign", { root: ".opencode/skills" });
    prepare?.(agent);
    await agent.configure(settings);
    const loads = [agent.loadSkill("audit"), agent.loadSkill("deploy")];
    const json = async (...args) => JSON.parse(await box.reprise(...args, "--json"));
    const compaction = () => [agent.filler(), agent.full()];
    return { agent, box, bodies, foreign, loads, json, compaction };
  }

  describe(Host.name, () => {
    test("field report 10: automatic compaction, and a second in the same tool loop", async (t) => {
      const { agent, bodies, loads, json, compaction } = await setUp(t);
      await agent.say(loads);
      const requests = await agent.say([compaction(), compaction()]);
      assert.equal(afterSummaries(requests).length, 2);
      for (const request of afterSummaries(requests)) assertEveryLine(request, ...bodies);

      const { compactions } = await json("history");
      assert.equal(compactions.length, 2);
      for (const { summary, replayed, confirmed } of compactions) {
        // Its provider encrypts the summary of Codex.
        if (Host !== Codex) assert.match(summary, /half done/);
        assert.ok(replayed.every(({ delivered }) => delivered));
        assert.equal(confirmed, Host === GeminiCli ? undefined : true);
      }
    });

    test("manual compaction; field report 6: a resume injects nothing again", async (t) => {
      const { agent, bodies, loads, json } = await setUp(t);
      await agent.say(loads);
      await agent.say([agent.filler(), agent.filler()]);
      await agent.compact();
      assertEveryLine((await agent.say())[0], ...bodies);
      await agent.restart();
      assertEveryLine((await agent.say())[0], ...bodies);
      assert.equal((await json("show")).epoch, 1);
    });

    test("a compaction after a resume, and one after a further resume", async (t) => {
      const { agent, bodies, loads, compaction } = await setUp(t);
      await agent.say(loads);
      for (let i = 0; i < 2; i++) {
        await agent.restart();
        assertEveryLine((await agent.say(compaction())).at(-1), ...bodies);
      }
    });

    test("a resume between the compaction and the next request", async (t) => {
      const { agent, bodies, loads } = await setUp(t);
      await agent.say(loads);
      await agent.say([agent.filler(), agent.filler()]);
      await agent.compact();
      await agent.restart();
      assertEveryLine((await agent.say())[0], ...bodies);
    });

    test("a load just before the compaction", async (t) => {
      const { agent, bodies, loads } = await setUp(t);
      await agent.say([loads[0]]);
      const [{ tokens }] = agent.full();
      const requests = await agent.say([agent.filler(), { ...loads[1], tokens }]);
      assert.equal(requests.at(-2).kind, "summary");
      // Claude Code both keeps that turn and restores the skill's start. Reprise adds no third.
      assertEveryLine(requests.at(-1), bodies[0]);
      assert.equal(count(requests.at(-1).text, bodies[1]), 1);
      assert.equal(count(requests.at(-1).text, "End of deploy."), 1);
    });

    test("field reports 9 and 16: usage is exactly the mock's, and no compaction is imagined", async (t) => {
      const { agent, box, loads, json } = await setUp(t);
      const steps = Array.from({ length: 20 }, (_, step) => agent.shell(`echo ${step}`));
      const requests = [...(await agent.say([loads, steps]))];
      await agent.restart();
      requests.push(...(await agent.say([agent.shell("true")])));
      const sum = (field) => requests.reduce((total, { tokens }) => total + tokens[field], 0);
      const { input, output } = requests.at(-1).tokens;
      await eventually(async () => (await json("show")).usage.context_tokens === input + output);
      const { usage, epoch } = await json("show");
      assert.deepEqual(
        [usage.input_tokens, usage.output_tokens, epoch],
        [sum("input"), sum("output"), 0],
      );
      assert.ok(
        (await box.reprise("show")).includes(`${sum("input").toLocaleString("en")} tokens in`),
      );
    });

    test("a skill from another agent's folder is listed, tracked and restored", async (t) => {
      const { agent, box, foreign, compaction } = await setUp(t);
      const file = join(box.project, ".opencode/skills/foreign/SKILL.md");
      const [first] = await agent.say([agent.shell(`cat ${file}`)]);
      assert.ok(
        first.text.includes(
          `\n- foreign: Does the foreign job. (file: ${file})\n</available-skills>`,
        ),
      );
      assert.doesNotMatch(
        /<available-skills>[^]*<\/available-skills>/.exec(first.text)[0],
        /audit/,
      );
      assertEveryLine((await agent.say(compaction())).at(-1), foreign);
    });

    test("field report 4: what the user invoked does not come back as a new order", async (t) => {
      const prepare = ({ box, skillRoot: root }) =>
        box.skill("release", { root, "disable-model-invocation": true });
      const { agent, box, bodies, compaction } = await setUp(t, { prepare });
      // The long skill comes last, so that the tail that a host keeps cannot reach the other.
      await agent.invoke("release", "v2 --push");
      await agent.invoke("deploy", "to-staging");
      await agent.restart();
      const request = (await agent.say([agent.filler(), compaction()])).at(-1);
      assertEveryLine(request, bodies[1]);
      assertLacks(request, "1. Rule 1 of release");
      assert.match(request.text, /already invoked: release\./);
      for (const said of wordsIn(request)) assert.match(said, /^answered|^current: Please go on/);
      const replay = withoutWords(await box.reprise("preview"));
      assert.doesNotMatch(replay, /--push/);
      // Only Claude Code makes the arguments a part of the skill's text.
      if (Host === ClaudeCode) assert.match(replay, /were an earlier request[^]*to-staging/);
      else assert.doesNotMatch(replay, /to-staging/);
    });

    test("field report 5: hooks that are registered twice give one payload", async (t) => {
      const { agent, box, bodies, loads, json, compaction } = await setUp(t, { trust: false });
      const file = join(agent.configFolder, Host === Codex ? "hooks.json" : "settings.json");
      const settings = JSON.parse(readFileSync(file, "utf8"));
      for (const groups of Object.values(settings.hooks)) {
        groups.push(JSON.parse(JSON.stringify(groups[0]).replaceAll("|| true", "|| :")));
      }
      box.write(file, JSON.stringify(settings));
      await agent.trustHooks?.();
      await agent.say(loads);
      assertEveryLine((await agent.say(compaction())).at(-1), ...bodies);
      assert.equal((await json("show")).epoch, 1);
    });

    test("field report 8: a subagent has its own state, and no bootstrap", async (t) => {
      let bootstrap;
      const prepare = ({ box }) => {
        bootstrap = box.skill("using-superpowers", { root: ".opencode/skills" });
        box.settings("skills.superpowers = true");
      };
      const { agent, bodies, loads, json, compaction } = await setUp(t, { prepare });
      const requests = await agent.say([
        loads[0],
        agent.subagent([loads[1], compaction(), agent.shell("true")]),
      ]);
      const inChild = requests.filter(
        ({ kind, text }) => kind === "turn" && !text.includes("End of audit."),
      );
      assert.equal(count(requests.at(-1).text, bootstrap), 1);
      assertLacks(inChild.at(-1), bootstrap);
      // Gemini CLI does not compact a subagent. It drops its older tool output, with no event.
      if (Host !== GeminiCli) assertEveryLine(inChild.at(-1), bodies[1]);

      const { sessions } = await json("sessions");
      const state = (it) => [it.epoch, it.loaded_skills];
      assert.deepEqual(state(sessions.find(({ parent }) => !parent)), [0, ["audit"]]);
      assert.deepEqual(sessions.filter(({ parent }) => parent).map(state), [
        [Host === GeminiCli ? 0 : 1, ["deploy"]],
      ]);
    });

    test("/clear starts afresh, and a fork has its source's skills", async (t) => {
      const { agent, bodies, loads, json, compaction } = await setUp(t);
      await agent.say(loads);
      if (agent.fork) {
        await agent.say(compaction());
        await agent.fork();
        const requests = await agent.say(compaction());
        for (const request of [requests[0], requests.at(-1)]) assertEveryLine(request, ...bodies);
      }
      await agent.clear();
      const [fresh] = await agent.say();
      assert.equal(count(fresh.text, "<available-skills>"), 1);
      assertLacks(fresh, ...bodies);
      assert.deepEqual((await json("show")).loaded_skills, []);
    });

    test("a session from before connect is taken over from its transcript", async (t) => {
      const { agent, box, bodies, loads, compaction } = await setUp(t, { connect: false });
      await agent.say(loads);
      await agent.restart();
      await box.reprise("connect", agent.host);
      await agent.trustHooks?.();
      assertEveryLine((await agent.say(compaction())).at(-1), ...bodies);
    });

    test("it goes on when Reprise has been removed without disconnect", async (t) => {
      const { agent, box } = await setUp(t, { trust: false });
      const file = join(agent.configFolder, Host === Codex ? "hooks.json" : "settings.json");
      box.write(file, readFileSync(file, "utf8").replaceAll("/reprise-hook", "/gone/reprise-hook"));
      await agent.trustHooks?.();
      assert.equal((await agent.say([agent.shell("true")])).length, 2);
      const { code, stdout } = await box.run("reprise", ["doctor"]);
      assert.equal(code, 1);
      assert.match(
        stdout,
        /hook program .*gone\/reprise-hook could not be started.*\n +Run `reprise connect/,
      );
    });
  });
}
