// The tests' own cleaning up: no way for a test to end may leave a daemon behind.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { BUILD, eventually, isAlive, Sandbox } from "../support/sandbox.js";

const START = `
  import { writeSync } from "node:fs";
  import { Sandbox } from "${new URL("../support/sandbox.js", import.meta.url)}";
  const box = new Sandbox();
  const { pid } = await box.client.call("daemon.info");
  writeSync(1, JSON.stringify({ pid, root: box.root }));`;

const ENDINGS = {
  "throws in its set-up": 'throw new Error("no set-up");',
  "is killed": 'process.kill(process.pid, "SIGKILL");',
};

for (const [how, ending] of Object.entries(ENDINGS)) {
  test(`a test that ${how} leaves no daemon and no folder`, async (t) => {
    const box = new Sandbox(t);
    const { pid: bystander } = await box.client.call("daemon.info");
    const args = ["--input-type=module", "--eval", START + ending];
    const { code, stdout } = await box.run("node", args, { env: { REPRISE_BUILD: BUILD } });
    assert.notEqual(code, 0);
    const { pid, root } = JSON.parse(stdout);
    await eventually(() => !isAlive(pid) && !existsSync(root));
    assert.ok(isAlive(bystander));
  });
}

test("a cleanup that fails does not keep the daemon alive", async () => {
  const box = new Sandbox();
  const { pid } = await box.client.call("daemon.info");
  box.atClose(() => assert.fail("no cleanup"));
  await assert.rejects(box.close(), /no cleanup/);
  assert.ok(!isAlive(pid));
});
