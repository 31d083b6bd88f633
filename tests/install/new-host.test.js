// Follows "Adding an agent" in docs/architecture.md, in a copy of the source.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { count, SOURCE } from "../support/sandbox.js";
import { User } from "./user.js";

test("the made-up host of the manual is one folder and one line, and works", async (t) => {
  const user = new User(t);
  const source = join(user.root, "source");
  for (const part of "CMakeLists.txt base client config daemon docs packaging proto systemd".split(
    " ",
  ))
    cpSync(join(SOURCE, part), join(source, part), { recursive: true });

  cpSync(join(SOURCE, "tests/install/acme"), join(source, "client/hosts/acme"), {
    recursive: true,
  });
  const list = join(source, "client/hosts/CMakeLists.txt");
  user.write(
    list,
    readFileSync(list, "utf8").replace("\n\nreprise_link", "\nreprise_host(acme)$&"),
  );

  const build = join(source, "build");
  const options = ["-DCMAKE_BUILD_TYPE=None", "-DREPRISE_TESTS=OFF", "-DREPRISE_WERROR=ON"];
  await user.must("cmake", "-S", source, "-B", build, "-G", "Ninja", ...options);
  await user.must("cmake", "--build", build, "--parallel", `${availableParallelism()}`);
  await user.must("cmake", "--install", build, "--prefix", user.prefix);
  user.addToPath();

  assert.match(await user.reprise("connect", "--help"), /acme/);
  const completions = join(user.prefix, "share/bash-completion/completions/reprise");
  assert.match(readFileSync(completions, "utf8"), /acme/);
  const body = user.skill("deploy", { root: ".acme/skills" });
  assert.match(await user.reprise("skills"), /deploy +acme-project/);

  await user.connect("acme");
  const { hooks } = JSON.parse(readFileSync(join(user.home, ".acme/settings.json"), "utf8"));
  const fire = async (hook_event_name, fields) => {
    const input = JSON.stringify({
      session_id: "1",
      cwd: user.project,
      hook_event_name,
      ...fields,
    });
    const [{ command }] = hooks[hook_event_name][0].hooks;
    const { stdout } = await user.run("sh", ["-c", command], { input });
    return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
  };
  await user.reprise("pin", "Never push.");
  assert.match(await fire("Prompt"), /Never push/);
  await fire("SkillLoaded", { name: "deploy", text: body });
  assert.equal(count(await fire("Compacted"), body), 1);
  assert.match(await user.reprise("doctor"), /ok +acme +last heard from/);
  assert.match(await user.reprise("disconnect"), /Disconnected Acme/);
});
