import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BIN, Sandbox } from "../../support/sandbox.js";

const HOOKS = "../.copilot/hooks/reprise.json";
const read = (box, path) => readFileSync(join(box.project, path), "utf8");
const hooksFile = (hooks) => JSON.stringify({ version: 1, hooks });

test("it is found by its folder, and disconnecting leaves that as it was", async (t) => {
  const box = new Sandbox(t);
  box.write("../.copilot/settings.json", "{}");
  assert.match(await box.reprise("doctor"), /copilot +installed, but not connected/);
  assert.match(await box.reprise("connect", "--yes"), /Connected Copilot CLI/);
  assert.match(await box.reprise("connect", "copilot"), /already connected/);
  assert.match(await box.reprise("doctor"), /ok +copilot +connected/);
  assert.match(await box.reprise("disconnect", "copilot"), /Disconnected/);
  assert.deepEqual(readdirSync(join(box.home, ".copilot")), ["settings.json"]);
});

test("COPILOT_HOME moves the folder", async (t) => {
  const box = new Sandbox(t);
  box.env.COPILOT_HOME = join(box.root, "custom");
  await box.reprise("connect", "copilot");
  assert.deepEqual(readdirSync(box.env.COPILOT_HOME, { recursive: true }).sort(), [
    "hooks",
    "hooks/reprise.json",
    "mcp-config.json",
  ]);
});

test("a file with a command of the user's is neither replaced nor removed", async (t) => {
  const box = new Sandbox(t);
  await box.reprise("connect", "copilot");
  const connected = read(box, HOOKS);
  for (const text of [
    hooksFile({ preToolUse: [{ type: "command", bash: "beep" }] }),
    connected.replace("|| true", "|| true; beep"),
    "not JSON",
  ]) {
    box.write(HOOKS, text);
    for (const command of ["connect", "disconnect"]) {
      const { code, stderr } = await box.run("reprise", [command, "copilot"]);
      assert.equal(code, 1);
      assert.match(stderr, /has something that Reprise did not write/);
    }
    assert.equal(read(box, HOOKS), text);
  }
});

test("each hook exits with 0 if its program is gone or crashes, and doctor tells", async (t) => {
  const box = new Sandbox(t);
  await box.reprise("connect", "copilot");
  const connected = read(box, HOOKS);
  const crashing = box.write(
    join(box.root, "crash/reprise-hook"),
    "#!/bin/sh\nkill -SEGV $$\n",
    0o755,
  );
  for (const program of [join(box.root, "gone/reprise-hook"), crashing]) {
    box.write(HOOKS, connected.replaceAll(join(BIN, "reprise-hook"), program));
    const { hooks } = JSON.parse(read(box, HOOKS));
    assert.ok(hooks.preToolUse[0].bash.startsWith(program));
    for (const [{ bash }] of Object.values(hooks)) {
      const { code, stdout } = await box.run("bash", ["-c", bash], { input: "{}" });
      assert.deepEqual([code, stdout], [0, ""]);
    }
    const { code, stdout } = await box.run("reprise", ["doctor"]);
    assert.equal(code, 1);
    assert.match(stdout, /hook program .*reprise-hook.*\n +Run `reprise connect copilot/);
    await box.reprise("connect", "copilot");
    assert.equal(read(box, HOOKS), connected);
  }
});

test("doctor names another hook that rewrites prompts", async (t) => {
  const box = new Sandbox(t);
  await box.reprise("connect", "copilot");
  const hooks = { userPromptTransformed: [{ type: "command", bash: "redact" }] };
  box.write(".github/hooks/redact.json", hooksFile(hooks));
  const { code, stdout } = await box.run("reprise", ["doctor"]);
  assert.equal(code, 1);
  assert.match(stdout, /another hook rewrites prompts[^]*\.github\/hooks\/redact\.json/);
});
