// Each real host, connected by release 0.1.0 and upgraded in the middle of a live session.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { VERSION } from "../../client/js/version.js";
import { buildRelease, WITH_RELEASE } from "../support/release.js";
import { BIN, BUILD, count, eventually, SOURCE } from "../support/sandbox.js";
import { HOSTS } from "./all.js";
import { assertEveryLine } from "./requests.js";

const RELEASED = ["Claude Code", "Codex", "Gemini CLI", "OpenCode"];

for (const { title, make } of HOSTS.filter((host) => RELEASED.includes(host.title))) {
  test(
    `${title} compacts correctly after the upgrade, with no new connect`,
    WITH_RELEASE,
    async (t) => {
      const release = buildRelease();
      const agent = make(t);
      const { box, skillRoot: root } = agent;
      const prefix = join(box.home, ".local");
      box.env.PATH = box.env.PATH.replace(BIN, join(prefix, "bin"));
      const install = async (source, build) => {
        const script = join(source, "config/packaging/prefix.sh");
        const { code, stderr } = await box.run(script, ["install", prefix, build]);
        assert.equal(code, 0, stderr);
      };
      const ask = async (...args) => JSON.parse(await box.reprise(...args, "--json"));
      const bodies = [2000, 30_000, 3000].map((size, at) => box.skill(`s${at}`, { root, size }));

      await install(join(release, ".."), release);
      await agent.configure();
      await box.reprise("pin", "Never push to main.");
      await agent.say([agent.loadSkill("s0"), agent.loadSkill("s1")]);
      await agent.say([agent.filler(), agent.full()]);
      assert.equal((await ask("status")).daemon.version, "0.1.0");

      await install(SOURCE, BUILD);
      const [unchanged] = await agent.say([agent.loadSkill("s2")]);
      assertEveryLine(unchanged, ...bodies.slice(0, 2));
      const after = (await agent.say([agent.filler(), agent.full()])).at(-1);
      assertEveryLine(after, ...bodies);
      for (const request of [unchanged, after])
        assert.equal(count(request.text, "Never push to"), 1);
      assert.equal((await ask("status")).daemon.version, VERSION);
      assert.equal((await ask("show")).compactions, 2);

      // A summarizer's request counts only where the host tells of it.
      const sum = (kinds) =>
        agent.model.requests
          .filter(({ kind }) => kinds.includes(kind))
          .reduce((total, { tokens, usage }) => total + (tokens?.input ?? usage.prompt_tokens), 0);
      await agent.say();
      const totals = [sum(["turn"]), sum(["turn", "summary"])];
      await eventually(async () => totals.includes((await ask("show")).usage.input_tokens));
    },
  );
}
