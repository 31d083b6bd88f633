// In the real hosts, Reprise keeps no more than the host does.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { describe, test } from "node:test";
import { count, eventually } from "../support/sandbox.js";
import { HOSTS } from "./all.js";
import { compacted } from "./thread.js";

const PIN = "Never push to main.";

/** Each makes a driver start its host so that it saves nothing. */
const UNSAVED = {
  "claude-code": {
    "--no-session-persistence": (agent) => agent.flags.push("--no-session-persistence"),
    SKIP_PROMPT_HISTORY: ({ box }) => (box.env.CLAUDE_CODE_SKIP_PROMPT_HISTORY = "1"),
    async "a resume with --no-session-persistence"(agent) {
      await agent.say([], { prompt: "Mend the parser" });
      await agent.restart();
      agent.flags.push("--no-session-persistence");
    },
  },
  codex: {
    ephemeral(agent) {
      const call = agent.call.bind(agent);
      agent.call = (method, params) =>
        call(method, method === "thread/start" ? { ...params, ephemeral: true } : params);
    },
  },
  pi: { "--no-session": (agent) => agent.args.push("--no-session") },
};

async function succeed(box, program, args) {
  const { code, stdout, stderr } = await box.run(program, args);
  assert.equal(code, 0, stdout + stderr);
}

const deleteByCommand = ({ box, variant, sessionId }) =>
  succeed(box, variant.program, ["session", "delete", sessionId]);

/** Each has a host that has ended delete its session. */
const DELETIONS = {
  async "claude-code"(agent) {
    const [{ bookmark }] = JSON.parse(await agent.box.reprise("--json")).sessions;
    // Its own clean-up comes only minutes after a start, and does just this.
    rmSync(bookmark.transcript);
  },
  cline: (agent) => agent.run("history", "delete", "--session-id", agent.sessionId),
  async codex(agent) {
    await agent.run("archive", agent.sessionId);
    await agent.box.reprise("stop");
    assert.match(await agent.box.reprise("status"), /Globex/);
    await agent.run("delete", "--force", agent.sessionId);
  },
  async copilot(agent) {
    const { sessionId } = agent;
    agent.sessionId = undefined;
    await agent.start();
    await agent.call("session.delete", { sessionId });
  },
  "gemini-cli": ({ box }) =>
    succeed(box, "node", [box.env.GEMINI_PROGRAM, "--delete-session", "1"]),
  kilo: deleteByCommand,
  opencode: deleteByCommand,
  // Its screen for resuming does just this.
  pi: ({ sessionFile }) => rmSync(sessionFile),
};

for (const { name, title, make, settings } of HOSTS) {
  describe(title, () => {
    for (const [way, saveNothing] of Object.entries(UNSAVED[name] ?? {})) {
      test(`field report 88: ${title}, ${way}: the run is served, and leaves no text`, async (t) => {
        const agent = make(t);
        await agent.configure(settings);
        await agent.box.reprise("pin", PIN);
        await saveNothing(agent);
        await agent.say([agent.shell("ls globex")], { prompt: "Work for Globex" });
        const { text } = await compacted(agent);
        assert.equal(count(text, PIN), 1);
        assert.match(text, /Work for Globex/);
        assert.doesNotMatch(agent.box.storedBytes(), /globex/i);
      });
    }

    test(`field report 89: ${title}: a session that it deletes is erased`, async (t) => {
      const agent = make(t);
      const { box } = agent;
      await agent.configure(settings);
      await agent.say([agent.shell("ls")], { prompt: "Work for Globex" });
      await eventually(() => /Globex/.test(box.storedBytes()));
      await agent.restart();
      await DELETIONS[name](agent);
      await eventually(async () => !/Globex/.test((await box.reprise()) + box.storedBytes()));
    });

    test(`field report 90: ${title}: what was forgotten or said while off stays out`, async (t) => {
      const agent = make(t);
      const { box } = agent;
      await agent.configure(settings);
      await agent.say([agent.shell("ls globex")], { prompt: "Work for Globex" });
      await box.reprise("forget", JSON.parse(await box.reprise("--json")).sessions[0].id);
      await agent.say([], { prompt: "Mend the parser" });
      await eventually(() => /Mend the parser/.test(box.storedBytes()));

      box.env.REPRISE = "off";
      await agent.restart();
      await agent.say([agent.shell("ls initech")], { prompt: "Work for Initech" });
      delete box.env.REPRISE;
      await agent.restart();
      await agent.say([], { prompt: "Now the docs" });

      await eventually(async () => /Now the docs/.test(await box.reprise("preview")));
      assert.match(await box.reprise("preview"), /Mend the parser/);
      assert.doesNotMatch(box.storedBytes(), /globex|initech/i);
    });
  });
}

test("field report 103: Gemini CLI's requests have the pins while the daemon is frozen", async (t) => {
  const agent = HOSTS.find(({ name }) => name === "gemini-cli").make(t);
  await agent.configure();
  await agent.box.reprise("pin", PIN);
  await agent.say();
  process.kill(agent.box.daemonPid, "SIGSTOP");
  const requests = await agent.say([agent.shell("ls"), agent.shell("pwd")]);
  process.kill(agent.box.daemonPid, "SIGCONT");
  assert.deepEqual(
    requests.map(({ text }) => count(text, PIN)),
    [1, 1, 1],
  );
});
