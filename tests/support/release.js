// A build of release 0.1.0, from the repository's history.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { SOURCE } from "./sandbox.js";
import { WIDE } from "./wide.js";

const COMMIT = "44687ff";
const isKnown = spawnSync("git", ["-C", SOURCE, "cat-file", "-e", COMMIT]).status === 0;

/** The options of a test that needs it. */
export const WITH_RELEASE = { skip: WIDE.skip || (!isKnown && `the history lacks ${COMMIT}`) };

/** Builds it if need be, and returns the build folder. */
export function buildRelease() {
  const folder = join(SOURCE, "build-0.1.0");
  mkdirSync(folder, { recursive: true });
  const script = `
    [ -e CMakeLists.txt ] || git -C .. archive ${COMMIT} | tar -x
    cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=None -DREPRISE_TESTS=OFF -DCMAKE_UNITY_BUILD=ON
    cmake --build build --parallel "$(nproc)"`;
  execFileSync("flock", [".", "sh", "-ec", script], { cwd: folder });
  return join(folder, "build");
}
