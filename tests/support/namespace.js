// A user and mount namespace of a sandbox's own. Limits and mounts made there end with it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { eventually } from "./sandbox.js";

const UNSHARE = ["--map-root-user", "--mount"];

/** For a test's `skip` option. */
export const noNamespace =
  spawnSync("unshare", [...UNSHARE, "mount", "-t", "tmpfs", "none", "/tmp"]).status !== 0 &&
  "no user namespace can be made here";

/** `kinds` are the options for further namespaces, such as `--uts`. */
export async function namespaceOf(box, ...kinds) {
  const wait = ["sh", "-c", "echo ready; exec sleep infinity"];
  const holder = box.start("unshare", [...UNSHARE, ...kinds, ...wait]);
  await eventually(() => holder.output);
  const enter = ["-t", `${holder.pid}`, "-U", "-m", ...kinds, "--preserve-credentials", "-w"];
  const run = (...command) => box.run("nsenter", [...enter, ...command]);
  return {
    run,
    async shell(script, ...words) {
      const { code, stdout, stderr } = await run("sh", "-ec", script, "sh", ...words);
      assert.equal(code, 0, stderr);
      return stdout;
    },
  };
}
