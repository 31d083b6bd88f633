// The archive and the npm package, made from the build under test and installed as a user would.
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { BUILD, SOURCE } from "../support/sandbox.js";

/** Returns the paths of both, in the project folder of `builder`, who is a User. */
export async function buildRelocatable(builder) {
  const script = join(SOURCE, "packaging/relocatable.sh");
  // It links in the build folder, which another test may be doing too.
  await builder.must("flock", BUILD, script, BUILD, builder.project);
  const made = (pattern) =>
    join(
      builder.project,
      readdirSync(builder.project).find((name) => pattern.test(name)),
    );
  return {
    archive: made(/^reprise-[\d.]+-linux-\w+\.tar\.gz$/),
    npm: made(new RegExp(`^reprise-linux-${process.arch}-[\\d.]+\\.tgz$`)),
  };
}

/** For each package, the command that puts `file` into `prefix`. */
export const INSTALL = {
  archive(file, prefix) {
    mkdirSync(prefix, { recursive: true });
    return ["tar", "-xzf", file, "-C", prefix, "--strip-components=1"];
  },
  npm(file, prefix) {
    return ["npm", "install", "-g", "--ignore-scripts", "--offline", "--prefix", prefix, file];
  },
};
