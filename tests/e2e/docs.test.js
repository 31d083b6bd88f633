import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Sandbox, SOURCE } from "../support/sandbox.js";

const read = (path) => readFileSync(join(SOURCE, path), "utf8");
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found).sort();
const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "tests/README.md",
  ...readdirSync(join(SOURCE, "docs")).map((name) => `docs/${name}`),
];

test("the manual and the JavaScript types have exactly the daemon's methods", async (t) => {
  const { methods } = await new Sandbox(t).client.call("daemon.info");
  assert.deepEqual(captures(read("docs/protocol.md"), /^\| `(\w+\.\w+)` \|/gm), methods);
  assert.deepEqual(captures(read("client/js/protocol.d.ts"), /^ {2}"(\w+\.\w+)":/gm), methods);
});

test("the manual has every command", async (t) => {
  const commands = captures(await new Sandbox(t).reprise("--help"), /^ {2}([a-z]+) {2}/gm);
  assert.ok(commands.includes("status"));
  for (const name of commands)
    assert.ok(read("docs/commands.md").includes(`reprise ${name}`), name);
});

test("every example of settings is accepted", async (t) => {
  const box = new Sandbox(t);
  box.write("../.config/reprise/my-prompt.txt", "Be brief.");
  const examples = PAGES.flatMap((page) => captures(read(page), /^```toml\n([^]*?)^```/gm));
  assert.ok(examples.length > 0);
  for (const example of examples) {
    box.settings(example);
    assert.deepEqual((await box.client.call("daemon.info")).problems, []);
  }
});

test("every link leads somewhere", () => {
  for (const page of PAGES) {
    for (const link of captures(read(page), /\]\(([^):]+)\)/g)) {
      const [file, section] = link.split("#");
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(SOURCE, target)), `${page}: ${link}`);
      if (!section) continue;
      const headings = captures(
        read(target)
          .toLowerCase()
          .replaceAll(" ", "-")
          .replace(/[.?,']/g, ""),
        /^#+-(.*)/gm,
      );
      assert.ok(headings.includes(section), `${page}: ${link}`);
    }
  }
});
