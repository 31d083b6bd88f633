import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { parse as parseYaml } from "yaml";
import { Sandbox } from "../../support/sandbox.js";

const LECTIC_FILES = {
  "no file": undefined,
  "an empty file": "",
  "no lists, no last line end": "# Mine.\ninterlocutor:\n  name: Bot  # The usual.",
  "lists at the margin":
    "hooks:  # Mine.\n# First.\n- on: error\n  do: beep\nmacros:\n- {name: m, expansion: x}\n",
  "a BOM and CRLF":
    "\ufeffhooks:\r\n    - on: error\r\n      do: |\r\n        #!/bin/sh\r\n        beep\r\n",
  "flow lists": 'hooks: []\nmacros: [\n  {name: m, expansion: "x"}]\n',
  "empty keys": "---\nhooks:\nmacros:\nid: x\n",
};

for (const [name, original] of Object.entries(LECTIC_FILES)) {
  test(`Lectic, with ${name}: twice is once, and disconnect gives back the bytes`, async (t) => {
    const box = new Sandbox(t);
    const file = join(box.home, ".config/lectic/lectic.yaml");
    if (original !== undefined) box.write(file, original);
    await box.reprise("connect", "lectic");
    const connected = readFileSync(file, "utf8");
    assert.match(await box.reprise("connect", "lectic"), /already connected/);

    const [before, after] = [original ?? "", connected].map((text) => parseYaml(text) ?? {});
    const users = (list) => (list ?? []).filter(({ by }) => by !== "reprise");
    assert.deepEqual(
      after.hooks.slice(0, 2).map(({ on }) => on),
      ["user_message", "assistant_message"],
    );
    assert.equal(after.macros[0].name, "compact");
    assert.deepEqual(
      [after.hooks, after.macros].map(users),
      [before.hooks, before.macros].map(users),
    );
    for (const comment of original?.match(/# .*/g) ?? []) assert.ok(connected.includes(comment));

    await box.reprise("disconnect", "lectic");
    assert.deepEqual(readdirSync(dirname(file)), original === undefined ? [] : ["lectic.yaml"]);
    if (original !== undefined) assert.equal(readFileSync(file, "utf8"), original);
  });
}

test("Lectic: what the user adds later survives disconnect", async (t) => {
  const box = new Sandbox(t);
  await box.reprise("connect", "lectic");
  const file = join(box.home, ".config/lectic/lectic.yaml");
  box.write(
    file,
    readFileSync(file, "utf8").replace("\nmacros:", "\n  - {on: error, do: beep}\nmacros:"),
  );
  await box.reprise("disconnect", "lectic");
  assert.equal(readFileSync(file, "utf8"), "hooks:\n  - {on: error, do: beep}\n");
});

test("Lectic: the recipe is pointed out, and a file that cannot be edited is refused", async (t) => {
  const box = new Sandbox(t);
  const file = box.write(
    "../.config/lectic/lectic.yaml",
    "hooks:\n  - do: COMPACTION_UNDERWAY=1 x\n",
  );
  assert.match(await box.reprise("connect", "lectic"), /Remove the compaction recipe's hook/);
  for (const [text, message] of [
    ["a: 1\nb: [\nc: }\n", /lectic.yaml:3: /],
    ["hooks: 5\n", /by hand/],
    ['{"id": "x"}', /by hand/],
  ]) {
    box.write(file, text);
    assert.match((await box.run("reprise", ["connect", "lectic"])).stderr, message);
    assert.equal(readFileSync(file, "utf8"), text);
  }
});
