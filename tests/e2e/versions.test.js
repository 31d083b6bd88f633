// Clients and daemons of different versions, on one state folder.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { VERSION } from "../../client/js/version.js";
import { BIN, Sandbox, SOURCE } from "../support/sandbox.js";

const OLDER = VERSION.replace(/\d/g, "0");
const NEWER = VERSION.replace(/\d/g, "9");

/** Copies of the built programs that differ in their version alone. Returns their folder. */
function install(box, version, programs = ["reprise", "reprised"]) {
  for (const name of programs) {
    const bytes = readFileSync(join(BIN, name), "latin1").replaceAll(
      `${VERSION}\0`,
      `${version}\0`,
    );
    box.write(join(box.root, version, name), Buffer.from(bytes, "latin1"), 0o755);
  }
  return join(box.root, version);
}

/** Returns "version pid" of the daemon that answers the `reprise` in `folder`. */
async function ask(box, folder, env) {
  const { stdout, stderr } = await box.run(join(folder, "reprise"), ["call", "daemon.info"], {
    env,
  });
  assert.equal(stderr, "");
  const { version, pid } = JSON.parse(stdout);
  return `${version} ${pid}`;
}

test("the JavaScript client has the build's version", async (t) => {
  const { version } = JSON.parse(readFileSync(join(SOURCE, "client/js/package.json")));
  assert.deepEqual(
    [VERSION, await new Sandbox(t).reprise("--version")],
    [version, `reprise ${version}\n`],
  );
});

test("a newer client replaces an older daemon, and never the other way round", async (t) => {
  const box = new Sandbox(t);
  const [older, newer] = [OLDER, NEWER].map((version) => install(box, version));
  assert.ok((await ask(box, older)).startsWith(OLDER));
  await box.run(join(older, "reprise"), ["pin", "Never push to main."]);

  // The fact that meets the older daemon counts once.
  const call = box.session();
  await call("session.usage", { input_tokens: 5, output_tokens: 0 });
  const current = `${VERSION} ${box.daemonPid}`;
  assert.deepEqual([await ask(box, older), await ask(box, BIN)], [current, current]);

  const latest = await ask(box, newer);
  assert.ok(latest.startsWith(NEWER));
  for (const folder of [older, BIN, newer]) assert.equal(await ask(box, folder), latest);
  assert.equal((await call("session.get")).usage.input_tokens, 5);
  assert.match(await box.reprise("pins"), /Never push to main/);
});

test("where only the older daemon can be started, it is restarted once", async (t) => {
  const box = new Sandbox(t);
  const first = await ask(box, BIN);
  const newer = install(box, NEWER, ["reprise"]);
  const second = await ask(box, newer);
  assert.notEqual(second, first);
  for (let i = 0; i < 3; i++) assert.equal(await ask(box, newer), second);
  const { stdout } = await box.run(join(newer, "reprise"), ["doctor"]);
  assert.ok(stdout.includes(`it is version ${VERSION}, and this program ${NEWER}`), stdout);
});

test("a client that may not start a daemon stops none", async (t) => {
  const box = new Sandbox(t);
  const running = await ask(box, BIN);
  assert.equal(await ask(box, install(box, NEWER), { REPRISE_AUTOSTART: "0" }), running);
});
