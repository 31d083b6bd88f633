// Hands sandboxes to the script `reaper`, which cleans up those that this process cannot.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

let pipe;

function startReaper() {
  const script = fileURLToPath(new URL("reaper", import.meta.url));
  // Not the child's own input, which Node closes as soon as `setsid` has forked.
  const child = spawn("sh", ["-c", 'exec setsid --fork "$0" <&3', script], {
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  return child.stdio[3].unref();
}

/** Once this process has ended, nothing of the sandbox in `folder` is left, running or on disk. */
export function reapAtExit(folder) {
  pipe ??= startReaper();
  pipe.write(`${folder}\n`);
}
