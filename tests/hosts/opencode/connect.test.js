import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BIN, Sandbox } from "../../support/sandbox.js";

test("connecting twice and disconnecting leaves OpenCode's folder as it was", async (t) => {
  const box = new Sandbox(t);
  const folder = join(box.home, ".config/opencode");
  const settings = '{"plugin": ["opencode-agent-skills"]}';
  const file = box.write(join(folder, "opencode.json"), settings);
  assert.match(
    await box.reprise("connect", "OpenCode"),
    /Connected[^]*Remove opencode-agent-skills/,
  );
  assert.match(await box.reprise("connect", "opencode"), /already connected/);

  const plugin = readFileSync(join(folder, "plugins/reprise.js"), "utf8");
  assert.ok(plugin.includes(JSON.stringify(join(BIN, "reprised"))));
  const imports = [...plugin.matchAll(/^import .* from "(.*)";$/gm)].map(([, name]) => name);
  assert.deepEqual(new Set(imports.map((name) => name.split(":")[0])), new Set(["node"]));

  assert.match(await box.reprise("disconnect"), /Disconnected/);
  assert.deepEqual(readdirSync(folder), ["opencode.json"]);
  assert.equal(readFileSync(file, "utf8"), settings);
  assert.match(await box.reprise("disconnect", "opencode"), /not connected/);
});

test("someone else's file is neither replaced nor removed", async (t) => {
  const box = new Sandbox(t);
  box.env.OPENCODE_CONFIG_DIR = join(box.root, "custom");
  const file = box.write(join(box.root, "custom/plugins/reprise.js"), "// Mine.");
  for (const command of ["connect", "disconnect"]) {
    const { code, stderr } = await box.run("reprise", [command, "opencode"]);
    assert.equal(code, 1);
    assert.match(stderr, /was not written by Reprise/);
  }
  assert.equal(readFileSync(file, "utf8"), "// Mine.");
});
