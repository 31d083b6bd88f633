// What can be checked on Linux of installing on a Mac. `./dev cross macos` has the compiling.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, SOURCE } from "../support/sandbox.js";
import { User } from "./user.js";

const DEV = join(SOURCE, "dev");

test("on a Mac without them, ./dev names the Homebrew packages", async (t) => {
  const user = new User(t);
  user.write("../mac/bin/uname", "#!/bin/sh\necho Darwin\n", 0o755);
  user.addToPath(join(user.home, "mac"));
  const { code, stderr } = await user.run(DEV, ["install"]);
  assert.equal(code, 1);
  assert.match(stderr, /brew install cmake .*boost .*snowball/);
});

test("install, upgrade and uninstall need none of GNU's tools, nor systemd", async (t) => {
  const user = new User(t);
  const tools = join(user.home, "tools");
  mkdirSync(tools);
  for (const name of ["bash", "cmake", "comm"]) {
    symlinkSync((await user.must("sh", "-c", `command -v ${name}`)).trim(), join(tools, name));
  }
  await user.must("busybox", "--install", "-s", tools);
  user.env.PATH = tools;
  const script = join(SOURCE, "packaging/prefix.sh");
  for (const round of ["install", "upgrade"]) {
    const output = await user.must(script, "install", user.prefix, BUILD);
    assert.match(output, /^Installed .*\n.*the first client starts the daemon/, round);
    await user.must(join(user.prefix, "bin/reprise"), "pin", "Keep me.");
  }
  await user.must(DEV, "uninstall", user.prefix);
  assert.ok(!existsSync(user.prefix));
});

test("no two files of the source differ only in case", async (t) => {
  const user = new User(t);
  const skipped = ["node_modules", ".git", "build*"].flatMap((it) => ["-name", it, "-prune", "-o"]);
  const files = (await user.tree(SOURCE, ...skipped)).map((path) => path.toLowerCase());
  assert.ok(files.includes("cmakelists.txt"));
  assert.equal(new Set(files).size, files.length);
});
