// The script behind ./dev install, with the build under test. clone.test.js has the whole command.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, isAlive, SOURCE } from "../support/sandbox.js";
import { User } from "./user.js";

const DEV = join(SOURCE, "dev");

const install = (user, prefix = user.prefix) =>
  user.must(join(SOURCE, "packaging/prefix.sh"), "install", prefix, BUILD);

const uninstall = (user, input) => user.run(DEV, ["uninstall", user.prefix], { input });

test("it says what is left to do", async (t) => {
  const user = new User(t);
  const first = await install(user);
  assert.match(first, /systemd does not run[^]*prefix\/bin is not on your PATH/);
  const command = /run: (.*) connect\n/.exec(first)[1];
  assert.match(await user.must("sh", "-c", `${command} --version`), /^reprise /);

  user.addToPath();
  const second = await install(user);
  assert.doesNotMatch(second, /PATH/);
  assert.match(second, /run: reprise connect\n/);
});

test("an upgrade replaces a running daemon, keeps its state and drops old files", async (t) => {
  const user = new User(t);
  await install(user);
  user.addToPath();
  await user.reprise("pin", "Keep me.");
  const earlier = user.daemonPid;
  const retired = user.write(join(user.prefix, "bin/reprise-retired"), "");
  fs.appendFileSync(join(user.prefix, "share/reprise/installed-files"), "/bin/reprise-retired\n");

  await install(user);
  assert.ok(!isAlive(earlier));
  assert.ok(!fs.existsSync(retired));
  assert.match(await user.reprise("pins"), /Keep me\./);

  assert.equal((await uninstall(user)).code, 0);
  assert.ok(!fs.existsSync(user.prefix));
});

test("uninstall removes only what install put there", async (t) => {
  const user = new User(t);
  fs.mkdirSync(join(user.prefix, "include"), { recursive: true });
  user.write(join(user.prefix, "bin/other"), "");
  const before = await user.tree(user.prefix);
  await install(user);
  user.write(join(user.prefix, "share/man/later.1"), "");

  await user.must(DEV, "uninstall", "../my 100% prefix/");
  assert.deepEqual(await user.tree(user.prefix), [
    ...before,
    "share",
    "share/man",
    "share/man/later.1",
  ]);
  const again = await uninstall(user);
  assert.equal(again.code, 1);
  assert.match(again.stderr, /has put nothing in/);
});

test("uninstall asks about connected agents, and does as it is told", async (t) => {
  const user = new User(t);
  const settings = user.write("../.claude/settings.json", "{}");
  const isConnected = () => fs.readFileSync(settings, "utf8").includes("reprise-hook");
  const isInstalled = () => fs.existsSync(user.prefix);
  await install(user);
  user.addToPath();
  await user.connect("claude-code");

  const unanswered = await uninstall(user, "");
  assert.match(unanswered.stdout, /^(Claude Code.*\n){2}.*Disconnect them\?/);
  assert.match(unanswered.stderr, /reprise disconnect/);
  assert.deepEqual([unanswered.code, isConnected(), isInstalled()], [1, true, true]);

  assert.match((await uninstall(user, "n\n")).stdout, /Their hooks stay/);
  assert.deepEqual([isConnected(), isInstalled()], [true, false]);

  await install(user);
  await uninstall(user, "\n");
  assert.deepEqual([isConnected(), isInstalled()], [false, false]);
});

// With SYSTEMD_OFFLINE, systemctl makes and removes the links, and passes over what needs a manager.
for (const place of [".local", "my prefix"]) {
  test(`the socket of ~/${place} is enabled, and disabled by its own uninstall`, async (t) => {
    const user = new User(t, { SYSTEMD_OFFLINE: "1" });
    user.prefix = join(user.home, place);
    const state = async (unit) =>
      (await user.run("systemctl", ["--user", "is-enabled", unit])).stdout;
    const other = join(user.home, "other");
    await install(user, other);
    assert.match(await install(user), /Enabled reprise\.socket/);
    await user.must(DEV, "uninstall", other);
    assert.equal(await state("reprise.socket"), "enabled\n");
    const found = await user.must("systemd-analyze", "--user", "unit-files", "reprise.service");
    const service = fs.realpathSync(/^ids: .* (\/.*)/m.exec(found)[1]);
    assert.equal(service, join(user.prefix, "share/systemd/user/reprise.service"));

    assert.equal((await uninstall(user)).code, 0);
    assert.deepEqual(await user.tree(user.home, "-name", "reprise.s*"), []);
  });
}

test("a bad prefix is refused before anything is built", async (t) => {
  const user = new User(t);
  for (const [args, message] of [
    [["--prefix=x"], /usage: \.\/dev install \[PREFIX\]/],
    [["my", "prefix"], /usage/],
    [[""], /usage/],
    [["a;b"], /cannot have ;/],
    [[`${user.write("file", "")}/below`], /cannot write into .*file;/],
  ]) {
    const { code, stdout, stderr } = await user.run(DEV, ["install", ...args]);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, message);
  }
});
