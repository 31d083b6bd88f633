// Changes to files that have been left alone for a while. A watch by `stat` distrusts a file that
// has only just changed and reads it again anyway, so quicker tests never reach its comparison.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, Sandbox } from "../support/sandbox.js";

/** Whether all in `folder` is older than the 20 ms for which the watch distrusts a file. */
const isSettled = (folder) =>
  [".", ...fs.readdirSync(folder, { recursive: true })].every(
    (path) => Date.now() - fs.lstatSync(join(folder, path)).ctimeMs > 25,
  );

test("each kind of change to settled skills is in the next answer", async (t) => {
  const box = new Sandbox(t);
  const at = (path) => join(box.project, ".agents/skills", path);
  const list = async () =>
    (await box.listSkills()).skills.map((it) => `${it.name}: ${it.description}`).sort();
  const after = async (change) => {
    await eventually(() => isSettled(box.home));
    await list();
    change();
    return list();
  };
  const link = (target) => {
    fs.rmSync(at("linked"), { force: true });
    fs.symlinkSync(join(box.project, target, "linked"), at("linked"));
  };

  assert.deepEqual(await after(() => box.skill("a", { description: "One." })), ["a: One."]);
  const editInPlace = () => {
    const { atime, mtime } = fs.statSync(at("a/SKILL.md"));
    box.skill("a", { description: "Two." });
    fs.utimesSync(at("a/SKILL.md"), atime, mtime);
  };
  assert.deepEqual(await after(editInPlace), ["a: Two."]);
  assert.deepEqual(await after(() => fs.rmSync(at("a/SKILL.md"))), []);
  assert.deepEqual(await after(() => box.skill("a", { description: "Back." })), ["a: Back."]);
  assert.deepEqual(await after(() => fs.rmSync(at("a"), { recursive: true })), []);

  assert.deepEqual(await after(() => link("old")), []);
  const write = (root, description) => () => box.skill("linked", { root, description });
  assert.deepEqual(await after(write("old", "Old.")), ["linked: Old."]);
  assert.deepEqual(await after(write("new", "New.")), ["linked: Old."]);
  assert.deepEqual(await after(() => link("new")), ["linked: New."]);
  assert.deepEqual(await after(() => box.settings('skills.exclude = ["linked"]')), []);
});
