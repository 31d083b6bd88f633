// OpenCode's database, as `audit` and recall read it.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { rowsOf } from "../../../client/hosts/opencode/plugin/record.js";
import { eventually } from "../../support/sandbox.js";
import { wordsIn } from "../../support/words.js";
import { compacted } from "../thread.js";
import { assertReadAlike } from "../two-readers.js";
import { OPENCODE, useSkill } from "./driver.js";
import host from "./host.js";
import { OpenCodeSession } from "./session.js";

test("both readers make the same events of all that OpenCode can record", async (t) => {
  const agent = new OpenCodeSession(t, { OPENCODE_ENABLE_QUESTION_TOOL: "1" });
  const { box } = agent;
  box.skill("review", { root: agent.skillRoot });
  box.write(".opencode/commands/mend.md", "Mend $1 and $2.");
  box.write("sub/AGENTS.md", "Use tabs here.\n");
  const file = box.write("sub/a b.txt", "Some text.\n");
  await agent.configure({ permission: { "*": "allow", bash: { "*": "allow", "rm *": "ask" } } });

  /** The user answers the next dialog of this kind. */
  const reply = async (kind, body) => {
    const { id } = await eventually(async () => (await agent.api("GET", `/${kind}`))[0]);
    await agent.api("POST", `/${kind}/${id}/reply`, body);
  };
  await agent.say([agent.read(file), host.work(agent), agent.shell("echo no >&2; exit 3")]);
  await agent.say([agent.loadSkill("review"), useSkill("review")], { files: [file] });
  await agent.invoke("review", "it", [agent.subagent([])]);
  await agent.invoke("mend", '"this one" that');
  await agent.runByHand("echo by hand");
  const options = [{ label: "SQLite", description: "One file." }];
  const questions = [{ question: "Where shall they live?", header: "Records", options }];
  await Promise.all([
    agent.say([{ tool: "question", args: { questions } }]),
    reply("question", { answers: [["SQLite"]] }),
  ]);
  await Promise.all([
    agent.say([agent.shell("rm notes")]),
    reply("permission", { reply: "reject", message: "Keep my notes." }),
  ]);
  await Promise.all([
    agent.say([agent.shell("rm more")]),
    reply("permission", { reply: "reject" }),
  ]);
  await agent.say([{ status: 400, error: { message: "No" } }]);
  const after = await compacted(agent);
  assert.match(wordsIn(after).join("\n"), /: Keep my notes\.$/m);
  assert.doesNotMatch(after.text, /\] rm /);

  const rows = rowsOf(await agent.messages());
  const events = rows.flatMap(({ opening, content, closing }) =>
    [opening, content, closing].flat(),
  );
  assert.deepEqual(
    events.flatMap((it) => (it.decision ? [[it.decision, it.text, it.question]] : [])),
    [
      ["shell_command", "echo by hand", undefined],
      ["answer", "SQLite", "Where shall they live?"],
      ["refusal", "Keep my notes.", undefined],
    ],
  );
  assert.deepEqual(
    new Set(events.flatMap((it) => it.by ?? [])),
    new Set(["model", "user", "error"]),
  );

  await agent.stop();
  const { transcript: folder } = (await agent.ask("session.get", agent.sessionId)).bookmark;
  const database = readdirSync(folder).find((it) => it.endsWith(".db"));
  const types = await assertReadAlike(box, join(folder, database), rows);
  assert.equal(
    types.join(" "),
    "attachment compaction_ended instructions mark model_message subagent_changed " +
      "tool_call tool_result turn_ended usage user_decision user_message",
  );
  const { stdout } = await box.run(OPENCODE, ["export", agent.sessionId]);
  await assertReadAlike(box, box.write("../export.json", stdout), rows);
});
