import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Sandbox } from "../../support/sandbox.js";

test("connecting and disconnecting leaves Cline's folder as it was", async (t) => {
  const box = new Sandbox(t);
  const folder = (box.env.CLINE_DIR = join(box.root, "custom"));
  const settings = JSON.stringify({ disabledPlugins: [join(folder, "plugins/reprise.js")] });
  const file = box.write(join(folder, "data/settings/global-settings.json"), settings);
  assert.match(await box.reprise("connect", "cline"), /Connected[^]*"disabledPlugins"/);
  assert.match(await box.reprise("connect", "cline"), /already connected/);
  assert.match((await box.run("reprise", ["doctor"])).stdout, /settings turn the plugin off/);

  assert.match(await box.reprise("disconnect", "cline"), /Disconnected/);
  assert.deepEqual(readdirSync(folder), ["data"]);
  assert.equal(readFileSync(file, "utf8"), settings);
});

test("the plugin loads with no transpiler, which on a busy machine would pass Cline's time limit", async (t) => {
  const box = new Sandbox(t);
  await box.reprise("connect", "cline");
  const file = join(box.home, ".cline/plugins/reprise.js");
  assert.doesNotMatch(readFileSync(file, "utf8"), /^(import|export)\b|import\.meta/m);
  const { default: plugin } = await import(file);
  assert.deepEqual(
    [plugin.name, typeof plugin.setup, typeof plugin.hooks.beforeModel],
    ["reprise", "function", "function"],
  );
});
