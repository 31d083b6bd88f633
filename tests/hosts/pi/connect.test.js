import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BIN, Sandbox } from "../../support/sandbox.js";

test("pi is found by its folder, and disconnecting leaves that as it was", async (t) => {
  const box = new Sandbox(t);
  const folder = join(box.home, ".pi/agent");
  box.write(join(folder, "settings.json"), "{}");
  assert.match(await box.reprise("connect", "--yes"), /Connected pi/);
  assert.match(await box.reprise("connect", "pi"), /already connected/);

  const extension = readFileSync(join(folder, "extensions/reprise.js"), "utf8");
  assert.ok(extension.includes(JSON.stringify(join(BIN, "reprised"))));
  const imports = [...extension.matchAll(/^import .* from "(.*)";$/gm)].map(([, name]) => name);
  assert.deepEqual(new Set(imports.map((name) => name.split(":")[0])), new Set(["node"]));

  assert.match(await box.reprise("disconnect", "pi"), /Disconnected/);
  assert.deepEqual(readdirSync(folder), ["settings.json"]);
});

test("someone else's extension is neither replaced nor removed", async (t) => {
  const box = new Sandbox(t);
  box.env.PI_CODING_AGENT_DIR = join(box.root, "custom");
  const file = box.write(join(box.root, "custom/extensions/reprise.js"), "// Mine.");
  for (const command of ["connect", "disconnect"]) {
    const { code, stderr } = await box.run("reprise", [command, "pi"]);
    assert.equal(code, 1);
    assert.match(stderr, /was not written by Reprise/);
  }
  assert.equal(readFileSync(file, "utf8"), "// Mine.");
});

test("doctor fails if pi's settings turn the extension off", async (t) => {
  const box = new Sandbox(t);
  await box.reprise("connect", "pi");
  const cases = [
    [["-extensions/reprise.js"], true],
    [["!*.js"], true],
    [["!*.js", "+./extensions/reprise.js"], false],
    [["-extensions/other.js", 7], false],
  ];
  for (const [extensions, isOff] of cases) {
    box.write(join(box.home, ".pi/agent/settings.json"), JSON.stringify({ extensions }));
    const { code, stdout } = await box.run("reprise", ["doctor"]);
    const found = [code !== 0, /turn the extension off/.test(stdout)];
    assert.deepEqual(found, [isOff, isOff], `${extensions}: ${stdout}`);
  }
});
