// The real Claude Code, with Reprise from each package and no checkout in sight.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildRelocatable, INSTALL } from "../install/relocatable.js";
import { User } from "../install/user.js";
import { noNamespace } from "../support/namespace.js";
import { BIN, BUILD, count, SOURCE } from "../support/sandbox.js";
import { ClaudeCode } from "./claude-code/driver.js";
import { assertEveryLine } from "./requests.js";

/** Keeps the host $1 as $2, and hides the folders $3 and $4 from the command that follows. */
const HIDE = `
  mount --bind "$1" "$2"
  for folder in "$3" "$4"; do mount -t tmpfs tmpfs "$folder"; done
  shift 4
  exec "$@"`;

/** A host that sees neither the checkout nor the build, and `must`, which runs a command so too. */
function hostWithoutCheckout(t) {
  const agent = new ClaudeCode(t);
  const { box } = agent;
  const program = box.write(join(box.root, "claude"), "");
  const hide = ["sh", "-ec", HIDE, "sh", agent.program, program, BUILD, SOURCE];
  agent.wrapper = ["unshare", "--map-root-user", "--mount", ...hide];
  Object.defineProperty(agent, "program", { value: program });
  box.env.PATH = box.env.PATH.replace(`${BIN}:`, "");
  const must = async (...command) => {
    const [first, ...rest] = [...agent.wrapper, ...command];
    const { code, stdout, stderr } = await box.run(first, rest);
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  };
  const bodies = [2000, 30_000].map((size, at) =>
    box.skill(`s${at}`, { root: agent.skillRoot, size }),
  );
  return { agent, box, must, bodies };
}

async function assertRestored(agent, bodies) {
  const requests = await agent.say([agent.filler(), agent.full()]);
  assert.ok(requests.some(({ kind }) => kind === "summary"));
  assertEveryLine(requests.at(-1), ...bodies);
  assert.equal(count(requests.at(-1).text, "Never push to"), 1);
}

const skip = noNamespace || (!!process.env.REPRISE_DYNAMIC_HOOK && "there are no static libraries");

test("the packages", { skip }, async (t) => {
  const builder = new User(t);
  const packages = await buildRelocatable(builder);
  await builder.must("cpack", "--config", join(BUILD, "CPackConfig.cmake"));
  const deb = readdirSync(builder.project).find((name) => name.endsWith(".deb"));
  packages.deb = join(builder.project, deb);
  // tests/install has the .deb installed by dpkg, which takes a real root.
  const install = { ...INSTALL, deb: (file, folder) => ["dpkg-deb", "--extract", file, folder] };

  for (const kind of Object.keys(packages)) {
    await t.test(`${kind}: a compaction loses nothing`, async (t) => {
      const { agent, box, must, bodies } = hostWithoutCheckout(t);
      const folder = join(box.home, "my tools");
      await must(...install[kind](packages[kind], folder));
      box.env.PATH = `${join(folder, kind === "deb" ? "usr/bin" : "bin")}:${box.env.PATH}`;
      assert.equal(await must("ls", "-A", SOURCE), "");

      await agent.configure({ connect: false });
      await must("reprise", "connect", agent.host);
      await must("reprise", "pin", "Never push to main.");
      await agent.say([agent.loadSkill("s0"), agent.loadSkill("s1")]);
      await assertRestored(agent, bodies);
    });
  }
});
