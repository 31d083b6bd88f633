import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isAlive, SOURCE } from "../support/sandbox.js";
import { takeSessionThroughCompaction } from "./compaction.js";
import { User } from "./user.js";

/** A repository of the working tree as it is, committed or not. Returns its URL. */
async function publishWorkingTree(user) {
  const origin = join(user.root, "origin.git");
  await user.must("git", "init", "--bare", origin);
  const git = (...args) => user.must("git", "--git-dir", origin, "--work-tree", SOURCE, ...args);
  await git("add", "--all");
  await git("-c", "user.name=Test", "-c", "user.email=", "commit", "--message=Working tree");
  return `file://${origin}`;
}

test("from a clone that is then deleted, to a compaction, and out again", async (t) => {
  // Not optimised, which compiles in half the time.
  const user = new User(t, { CMAKE_BUILD_TYPE: "None" });
  const url = await publishWorkingTree(user);
  const settings = user.settings("[replay]\nrestore_skills = true\n");
  const checkout = join(user.home, "my checkout");
  const prefix = join(user.home, ".local");
  user.dropRoot();

  await user.must("git", "clone", url, checkout);
  const output = await user.must(join(checkout, "dev"), "install");
  assert.ok(output.includes(`run: ${prefix}/bin/reprise connect`), output);
  const commands = readFileSync(join(checkout, "build-install/compile_commands.json"), "utf8");
  assert.doesNotMatch(commands, /-Werror|\/tests\//);
  assert.ok(!existsSync(join(checkout, "tests/node_modules")));
  rmSync(checkout, { recursive: true });

  user.addToPath(prefix);
  await takeSessionThroughCompaction(user);
  await user.connect("opencode");
  await user.assertNoMention(checkout, user.home);
  const plugin = ["--headless", "+if exists(':ReprisePin') | quit | else | cquit | endif"];
  await user.must("nvim", "-n", "-i", "NONE", ...plugin);

  const daemon = user.daemonPid;
  await user.must("git", "clone", url, checkout);
  const removal = await user.run(join(checkout, "dev"), ["uninstall"], { input: "y\n" });
  assert.equal(removal.code, 0, removal.stderr);
  assert.ok(!isAlive(daemon));
  const left = await user.tree(prefix, "-type", "f");
  assert.ok(left.includes("state/reprise/state.db"));
  assert.deepEqual(
    left.filter((file) => !file.startsWith("state/")),
    [],
  );
  assert.ok(existsSync(settings));
  rmSync(checkout, { recursive: true });
  await user.assertNoMention(`${prefix}/bin`, user.home);
});
