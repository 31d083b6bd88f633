// Many calls at once, while the folders that they read keep changing. `./dev threads` runs it under
// ThreadSanitizer too.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Sandbox, textOf } from "../support/sandbox.js";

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
