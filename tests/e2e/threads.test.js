// Many calls at once, while the folders that they read keep changing. `./dev threads` runs it under
// ThreadSanitizer too.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Sandbox, textOf } from "../support/sandbox.js";

test("sessions whose first fact is a slow one each keep their own", async (t) => {
  const box = new Sandbox(t);
  await box.listSkills();
  const calls = Array.from({ length: 8 }, (_, i) => box.session(`s${i}`));
  const given = (name) =>
    Array.from({ length: 200 }, (_, i) => ({
      seen_as: "command",
      name,
      text: `${name} ${i}`,
      at: i,
    }));
  await Promise.all(calls.map((call) => call("skills.observed", { given: given(call.ref.id) })));
  for (const call of calls)
    assert.deepEqual((await call("session.get")).loaded_skills, [call.ref.id]);
});

test("twenty busy sessions each see the skill that they have just saved", async (t) => {
  const box = new Sandbox(t);
  const root = join(box.home, ".agents/skills");
  for (let i = 0; i < 200; i++) box.skill(`old-${i}`, { root });
  await box.listSkills();
  const work = async (_, number) => {
    const directory = join(box.home, `project-${number}`);
    box.skill("own", { root: join(directory, ".agents/skills") });
    const call = box.session(`s${number}`, { host: "opencode", directory });
    for (let round = 0; round < 3; round++) {
      const name = `new-${number}-${round}`;
      const body = box.skill(`new-${number}`, { root, name });
      assert.ok(textOf(await call("skills.load", { name })).includes(body));
      await call("session.message", { text: `Do the ${name} job.` });
      assert.ok(textOf(await call("session.compacted")).includes(body));
      await Promise.all([
        call("session.history", { limit: 100 }),
        box.client.call("session.list", { limit: 100 }),
        box.listSkills({ directory, query: "old job" }),
      ]);
    }
    assert.equal((await call("session.delete")).deleted, 1);
  };
  await Promise.all(Array.from({ length: 20 }, work));
  assert.equal((await box.client.call("daemon.info")).sessions, 0);
});
