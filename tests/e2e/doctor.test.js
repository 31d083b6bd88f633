// `reprise doctor` on settings other than the user's own, and on the hook's command.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { BIN, Sandbox } from "../support/sandbox.js";

const problemsIn = ({ stdout }) =>
  JSON.parse(stdout)
    .findings.filter(({ verdict }) => verdict === "problem")
    .map(({ detail, remedy }) => `${detail}. ${remedy}`)
    .join("\n");

const PROJECTS = [
  ["claude-code", ".claude/settings.json", '{"disableAllHooks": true}'],
  ["claude-code", ".claude/settings.local.json", '\ufeff{"disableAllHooks": true}\r\n'],
  ["codex", ".codex/config.toml", "[features]\nhooks = false\n"],
  ["copilot", ".github/copilot/settings.json", '{"disableAllHooks": true}'],
  ["gemini-cli", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}'],
  ["gemini-cli", ".gemini/settings.json", '{"hooksConfig": {"disabled": ["reprise"]}}'],
];

for (const [host, name, text] of PROJECTS) {
  test(`${host}: it fails in a project whose ${name} has ${text.trim()}`, async (t) => {
    const box = new Sandbox(t);
    box.write("../.codex/config.toml", `[projects."${box.project}"]\ntrust_level = "trusted"\n`);
    await box.reprise("connect", host);
    const file = box.write(name, text);
    const run = await box.run("reprise", ["doctor", "--json"]);
    assert.equal(run.code, 1);
    assert.ok(problemsIn(run).includes(file), run.stdout);
    const elsewhere = await box.run("reprise", ["doctor", "--json"], { cwd: box.root });
    assert.doesNotMatch(problemsIn(elsewhere), /turned off/);
  });
}

const MANAGED = [
  ["claude-code", "claude-code/managed-settings.json", '{"disableAllHooks": true}'],
  ["claude-code", "claude-code/managed-settings.d/a.json", '{"allowManagedHooksOnly": true}'],
  ["codex", "codex/requirements.toml", "allow_managed_hooks_only = true\n"],
  ["codex", "codex/managed_config.toml", "[features]\nhooks = false\n"],
  ["gemini-cli", "gemini-cli/settings.json", '{"hooksConfig": {"enabled": false}}'],
];

for (const [host, name, text] of MANAGED) {
  test(`${host}: it fails with ${text.trim()} in /etc/${name}`, async (t) => {
    const box = new Sandbox(t);
    if ((await box.run("unshare", ["-rm", "true"])).code !== 0)
      return t.skip("no mount namespace can be made here");
    await box.reprise("connect", host);
    await box.client.call("daemon.info");
    box.write(join(box.root, "etc", name), text);
    const script = 'mount --bind "$0" /etc && reprise doctor --json';
    const run = await box.run("unshare", ["-rm", "sh", "-c", script, join(box.root, "etc")]);
    assert.ok(problemsIn(run).includes(`/etc/${name}`), run.stdout + run.stderr);
  });
}

test("it runs the hook's command once, and no session is left", async (t) => {
  const box = new Sandbox(t);
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  for (const name of ["reprise", "reprised"]) cpSync(join(BIN, name), join(bin, name));
  const log = join(box.root, "log");
  const wrap = (line) =>
    box.write(
      join(bin, "reprise-hook"),
      `#!/bin/sh\n${line}\nexec ${BIN}/reprise-hook "$@"\n`,
      0o755,
    );
  const reprise = (...args) => box.run(join(bin, "reprise"), args);
  wrap(`echo "$1" >>${log}`);
  await reprise("connect", "claude-code");
  assert.equal((await reprise("doctor")).code, 0);
  assert.equal(readFileSync(log, "utf8"), "--version\nclaude-code\n");
  assert.deepEqual([(await box.client.call("daemon.info")).sessions, box.spooled()], [0, []]);

  wrap('[ "$1" = --version ] || exit 3');
  assert.match(problemsIn(await reprise("doctor", "--json")), /hook command does not reach/);
  rmSync(join(bin, "reprise-hook"));
  assert.match(problemsIn(await box.run("reprise", ["doctor", "--json"])), /reprise connect/);
});
