import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, eventually, SOURCE } from "../support/sandbox.js";
import { takeSessionThroughCompaction } from "./compaction.js";
import { IS_ROOT, User } from "./user.js";

/** What dpkg changes goes to the folder $1, and the folders that follow are hidden. */
const PRIVATE_SYSTEM = `
  mount -t tmpfs tmpfs "$1"
  for folder in /usr /var/lib/dpkg; do
    mkdir -p "$1/upper$folder" "$1/work$folder"
    mount -t overlay overlay -o "lowerdir=$folder,upperdir=$1/upper$folder,workdir=$1/work$folder" $folder
  done
  shift
  for folder; do mount -t tmpfs tmpfs "$folder"; done
  echo ready
  exec sleep infinity`;

/** Moves the user into a mount namespace without the checkout. Returns why not, if it cannot. */
async function enterPrivateSystem(user) {
  if (!IS_ROOT) return "only root can run dpkg in a mount namespace and then change the user";
  const layers = join(user.root, "layers");
  mkdirSync(layers);
  const script = ["sh", "-ec", PRIVATE_SYSTEM, "sh", layers, BUILD, SOURCE];
  const holder = user.start("unshare", ["--mount", "--propagation=private", ...script]);
  await eventually(() => holder.output.includes("ready\n") || holder.exitCode !== null);
  if (holder.exitCode !== null) return `no overlay can be mounted here: ${holder.output}`;
  user.launcher.push("nsenter", `--target=${holder.pid}`, "--mount", "env", "-C", user.project);
}

const skip = spawnSync("dpkg-shlibdeps", ["--version"]).error && "there is no dpkg-shlibdeps";

test("the .deb", { skip }, async (t) => {
  const builder = new User(t);
  await builder.must("cpack", "--config", join(BUILD, "CPackConfig.cmake"));
  const name = readdirSync(builder.project).find((each) => /^reprise_.*\.deb$/.test(each));
  const deb = join(builder.project, name);
  const unpacked = join(builder.root, "unpacked");
  await builder.must("dpkg-deb", "--extract", deb, unpacked);
  assert.deepEqual(readdirSync(unpacked), ["usr"], "it would write outside the overlays");

  await t.test("depends on the packages of the libraries that it loads", async () => {
    const depends = await builder.must("dpkg-deb", "--field", deb, "Depends");
    for (const library of [/libc6 \(>=/, /libsqlite3-0 \(>=/, /libstemmer/, /libmd0/]) {
      assert.match(depends, library);
    }
    assert.doesNotMatch(depends, /-dev|nodejs/);
  });

  await t.test("has its files where Debian looks, and none names the checkout", async () => {
    const files = await builder.tree(join(unpacked, "usr"));
    for (const file of [
      ...["reprise", "reprise-hook", "reprised"].flatMap((program) => [
        `bin/${program}`,
        `share/man/man1/${program}.1.gz`,
      ]),
      "lib/systemd/user/reprise.socket",
      "share/bash-completion/completions/reprise",
      "share/doc/reprise/THIRD-PARTY-NOTICES",
      "share/fish/vendor_completions.d/reprise.fish",
      "share/zsh/vendor-completions/_reprise",
    ]) {
      assert.ok(files.includes(file), file);
    }
    const service = readFileSync(join(unpacked, "usr/lib/systemd/user/reprise.service"), "utf8");
    assert.match(service, /^ExecStart="\/usr\/bin\/reprised"$/m);
    await builder.assertNoMention(SOURCE, unpacked);
  });

  await t.test("installed by dpkg, takes a user's session through compaction", async (t) => {
    const user = new User(t);
    const obstacle = await enterPrivateSystem(user);
    if (obstacle) return t.skip(obstacle);
    assert.deepEqual(await user.tree(SOURCE), []);
    const dpkg = ["dpkg", "--log=/dev/null", "--no-triggers", "--install", deb];
    const install = () => user.must("env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", ...dpkg);
    assert.match(await install(), /stores your messages/);
    assert.doesNotMatch(await install(), /stores your messages/);
    user.dropRoot();
    await takeSessionThroughCompaction(user);
  });
});
