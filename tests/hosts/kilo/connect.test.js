import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Sandbox } from "../../support/sandbox.js";

test("Kilo is connected apart from OpenCode, and its folder is left as it was", async (t) => {
  const box = new Sandbox(t);
  const folder = join(box.home, ".config/kilo");
  const file = box.write(join(folder, "kilo.json"), "{ }");
  assert.match(await box.reprise("connect", "kilo"), /Connected/);
  assert.deepEqual(readdirSync(join(folder, "plugins")), ["reprise.js"]);
  assert.match(await box.reprise("connect", "kilo"), /already connected/);
  assert.match(await box.reprise("disconnect", "opencode"), /not connected/);

  const { stdout } = await box.run("reprise", ["doctor"], { env: { KILO_PURE: "1" } });
  assert.match(stdout, /KILO_PURE turns its plugins off/);

  assert.match(await box.reprise("disconnect", "kilo"), /Disconnected/);
  assert.deepEqual(readdirSync(folder), ["kilo.json"]);
  assert.equal(readFileSync(file, "utf8"), "{ }");
});
