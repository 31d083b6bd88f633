// The first run on a fresh Debian 13, in a folder that debootstrap fills from this machine's mirror.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SOURCE } from "../support/sandbox.js";
import { IS_ROOT } from "./user.js";

const skip =
  (!IS_ROOT && "it needs root") || (!existsSync("/etc/debian_version") && "it needs apt");

test("./dev run and ./dev install work on Debian 13", { skip }, () => {
  const inside = (script) =>
    execFileSync(join(SOURCE, "tests/install/debian-13"), ["sh", "-ec", script], {
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
  assert.match(inside("./dev run"), /commit-message/);
  assert.match(inside("./dev install && ~/.local/bin/reprise stop"), /Installed reprise/);
});
