import assert from "node:assert/strict";
import { cpSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { count, SOURCE } from "../support/sandbox.js";
import { User } from "./user.js";

/** Both projects load the skill, and print the replay that should have its `body`. */
async function setUp(t, project) {
  const user = new User(t);
  await user.installBuild();
  cpSync(join(SOURCE, "tests/install", project), user.project, { recursive: true });
  return { user, body: user.skill("git-helper") };
}

test("an outside CMake project finds Reprise, even in a prefix that was moved", async (t) => {
  const { user, body } = await setUp(t, "cmake-project");
  assert.deepEqual(readdirSync(join(user.prefix, "include")), ["reprise"]);
  const moved = join(user.home, "moved prefix");
  renameSync(user.prefix, moved);

  await user.must("cmake", "-B", "build", "-G", "Ninja", `-DCMAKE_PREFIX_PATH=${moved}`);
  await user.must("cmake", "--build", "build");
  await user.assertNoMention(SOURCE, "build/build.ninja");
  user.addToPath(moved);
  assert.equal(count(await user.must("build/outside"), body), 1);
});

test("the documented headers are installed, with what they include and no more", async (t) => {
  const user = new User(t);
  await user.installBuild();
  const folder = join(user.prefix, "include/reprise");
  const headers = await user.tree(folder, "-type", "f");
  for (const name of ["client/lib/client", "client/lib/handoff", "proto/usage_methods"])
    assert.ok(headers.includes(`${name}.hpp`), name);
  for (const name of ["client/lib/spool", "proto/router", "base/os/listener"])
    assert.ok(!headers.includes(`${name}.hpp`), name);
  user.write("all.cpp", headers.map((it) => `#include "${it}"\n`).join(""));
  await user.must("c++", "-std=c++20", "-fsyntax-only", "-I", folder, "all.cpp");
});

test("an outside TypeScript project uses the npm package", async (t) => {
  const { user, body } = await setUp(t, "npm-project");
  const npm = (...args) => user.must("npm", "--offline", "--no-update-notifier", ...args);
  await npm("pack", join(SOURCE, "client/js"));
  const version = (await user.reprise("--version")).trim().split(" ")[1];
  await npm("install", "--ignore-scripts", "--no-audit", `reprise-client-${version}.tgz`);
  const packed = await user.tree("node_modules/reprise-client", "-type", "f");
  assert.deepEqual(
    packed.filter((file) => !/^(\w+\.js|types\/\w+\.d\.ts)$/.test(file)),
    ["package.json"],
  );

  const tsc = join(SOURCE, "tests/node_modules/.bin/tsc");
  await user.must(tsc, "--strict", "--module", "nodenext", "--skipDefaultLibCheck", "main.ts");
  assert.equal(count(await user.must("node", "main.js"), body), 1);
});
