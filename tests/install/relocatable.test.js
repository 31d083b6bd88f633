import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, modeOf, SOURCE } from "../support/sandbox.js";
import { takeSessionThroughCompaction } from "./compaction.js";
import { buildRelocatable, INSTALL } from "./relocatable.js";
import { IS_ROOT, NOBODY, User } from "./user.js";

/** Makes the folder $1 a system with a static shell, /dev, /proc, the folder $2, and nothing else. */
const BARE_SYSTEM = `
  mount -t tmpfs -o mode=755 tmpfs "$1"
  mkdir -p "$1/bin" "$1/dev" "$1/proc" "$1$2"
  cp /bin/busybox "$1/bin/sh"
  for folder in /dev /proc; do mount --rbind $folder "$1$folder"; done
  mount --bind "$2" "$1$2"
  echo ready
  exec sleep infinity`;

/** Moves the user there, as nobody and with no network. Returns why not, if it cannot. */
async function enterBareSystem(user) {
  if (!IS_ROOT) return "only root can change both the root folder and the user";
  const system = join(user.root, "system");
  fs.mkdirSync(system);
  const script = ["sh", "-ec", BARE_SYSTEM, "sh", system, user.root];
  const holder = user.start("unshare", ["--mount", "--net", "--propagation=private", ...script]);
  await eventually(() => holder.output.includes("ready\n") || holder.exitCode !== null);
  if (holder.exitCode !== null) return `no namespace can be made here: ${holder.output}`;
  await user.must("chown", "-R", `${NOBODY}:${NOBODY}`, user.root);
  user.uid = NOBODY;
  user.launcher = [
    ...["nsenter", `--target=${holder.pid}`, "--mount", "--net"],
    ...["unshare", `--root=${system}`, `--wd=${user.project}`],
    ...[`--setuid=${NOBODY}`, `--setgid=${NOBODY}`],
  ];
  user.offline = [];
}

const skip = !!process.env.REPRISE_DYNAMIC_HOOK && "this system has no static libraries";

test("the archive and the npm package", { skip }, async (t) => {
  const builder = new User(t);
  const packages = await buildRelocatable(builder);
  const userOf = async (t, kind, env) => {
    const user = new User(t, env);
    await user.must(...INSTALL[kind](packages[kind], user.prefix));
    user.addToPath();
    const program = fs.realpathSync(join(user.prefix, "bin/reprise"));
    return { user, tree: join(program, "../..") };
  };

  for (const kind of Object.keys(packages)) {
    await t.test(`${kind}: has the manual, completions, units and notices`, async (t) => {
      const { user, tree } = await userOf(t, kind);
      const files = await user.tree(tree);
      for (const file of [
        ...["reprise", "reprise-hook", "reprised"].map((it) => `share/man/man1/${it}.1`),
        "share/bash-completion/completions/reprise",
        "share/fish/vendor_completions.d/reprise.fish",
        "share/zsh/site-functions/_reprise",
        "share/systemd/user/reprise.socket",
      ]) {
        assert.ok(files.includes(file), file);
      }
      const notices = fs.readFileSync(join(tree, "share/doc/reprise/THIRD-PARTY-NOTICES"), "utf8");
      const sources =
        "glibc gcc boost fmt sqlite3 libyaml yaml-cpp tomlplusplus cli11 snowball libmd pcre2 utf8proc";
      for (const name of sources.split(" "))
        assert.match(notices, RegExp(`^=+ .*from ${name}`, "m"));
      assert.match(notices, /GNU LESSER GENERAL PUBLIC LICENSE\s+Version 2\.1/);
      await user.assertNoMention(SOURCE, tree);
    });

    await t.test(`${kind}: works for nobody, with no library and no Node.js`, async (t) => {
      const { user } = await userOf(t, kind);
      const obstacle = await enterBareSystem(user);
      if (obstacle) return t.skip(obstacle);
      assert.equal(
        await user.must("sh", "-c", "echo /* /bin/*"),
        `/bin /dev /proc /${user.root.split("/")[1]} /bin/sh\n`,
      );
      await takeSessionThroughCompaction(user);
    });
  }

  await t.test("the archive leaves the folders that are there as they are", async (t) => {
    const user = new User(t);
    const at = (name) => join(user.prefix, name);
    fs.mkdirSync(at("share"), { recursive: true, mode: 0o700 });
    fs.symlinkSync(user.project, at("bin"));
    await user.must(...INSTALL.archive(packages.archive, user.prefix));
    assert.deepEqual(fs.readdirSync(user.prefix), ["bin", "share"]);
    assert.equal(modeOf(at("share")), 0o700);
    assert.ok(fs.existsSync(join(user.project, "reprise")));
  });

  await t.test("the hooks of programs that have moved do nothing, until connect", async (t) => {
    const { user } = await userOf(t, "npm");
    const startHook = async () => {
      const { hooks } = JSON.parse(fs.readFileSync(join(user.home, ".claude/settings.json")));
      const event = { session_id: "s1", cwd: user.project, hook_event_name: "UserPromptSubmit" };
      const input = JSON.stringify({ ...event, prompt: "Hello." });
      return user.run("sh", ["-c", hooks.UserPromptSubmit[0].hooks[0].command], { input });
    };
    user.skill("release");
    await user.connect("claude-code");
    const moved = join(user.home, "another node");
    fs.renameSync(user.prefix, moved);
    assert.deepEqual(await startHook(), { code: 0, stdout: "", stderr: "" });

    user.addToPath(moved);
    await user.connect("claude-code");
    assert.match((await startHook()).stdout, /Does the release job/);
  });

  await t.test("the linked service finds the daemon wherever the archive is", async (t) => {
    const { user, tree } = await userOf(t, "archive", { SYSTEMD_OFFLINE: "1" });
    const units = ["service", "socket"].map((it) => join(tree, `share/systemd/user/reprise.${it}`));
    await user.must("systemctl", "--user", "link", ...units);
    user.write(join(user.env.XDG_RUNTIME_DIR, "made"), "");
    const verify = ["--user", "verify", "--man=no", "--recursive-errors=no", "reprise.service"];
    assert.equal(await user.must("systemd-analyze", ...verify), "");
    fs.rmSync(join(tree, "bin/reprised"));
    assert.match((await user.run("systemd-analyze", verify)).stderr, /reprised is not executable/);
  });
});
