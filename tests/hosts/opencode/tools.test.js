import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { eventually, isAlive } from "../../support/sandbox.js";
import { FILLER, FULL, nativeSkill, OpenCode, useSkill } from "./driver.js";
import { assertHolds } from "../requests.js";

describe("the tools of opencode-agent-skills", () => {
  let oc, folder, huge;
  before(async () => {
    oc = new OpenCode();
    const { box } = oc;
    box.skill("kit");
    box.skill("secret");
    box.skill("release", { "disable-model-invocation": true });
    box.skill("internal-notes");
    box.settings('[skills]\nexclude = ["internal-*"]\n');
    huge = box.skill("huge", { size: 60_000 });

    folder = join(box.project, ".agents/skills/kit");
    const script = (name, text) => box.write(join(folder, name), `#!/bin/sh\n${text}\n`, 0o755);
    script("bin/echo.sh", 'pwd; for each in "$@"; do echo "[$each]"; done');
    script("fail.sh", "echo went wrong >&2; exit 3");
    script("denied.sh", "touch denied.ran");
    script("asked.sh", "touch asked.ran");
    script("slow.sh", "sleep 600 & echo $! > slow.pid; wait");
    box.write(join(folder, "docs/guide.md"), "The guide.\n");
    box.write(join(folder, "plain.sh"), "touch plain.ran\n");
    box.write("private.txt", "Not for the model.\n");
    symlinkSync(join(box.project, "private.txt"), join(folder, "link.txt"));
    symlinkSync(
      box.write("outside.sh", "#!/bin/sh\necho escaped\n", 0o755),
      join(folder, "out.sh"),
    );

    const permission = {
      skill: { "*": "allow", secret: "deny" },
      bash: { "*": "allow", "*denied.sh*": "deny", "*asked.sh*": "ask" },
    };
    await (await oc.configure({ permission })).start();
  });
  after(() => oc.box.close());

  const run = (script, args) =>
    oc.toolResult("run_skill_script", { skill: "kit", script, ...args });
  const read = (filename) => oc.toolResult("read_skill_file", { skill: "kit", filename });

  test("have the same names and arguments", async () => {
    const [{ tools }] = await oc.say(await oc.newSession());
    const signature = (name) => {
      const { properties, required = [] } = tools.find((it) => it.function.name === name).function
        .parameters;
      return Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
    };
    assert.deepEqual(signature("get_available_skills"), ["query?"]);
    assert.deepEqual(signature("use_skill"), ["skill"]);
    assert.deepEqual(signature("read_skill_file"), ["skill", "filename"]);
    assert.deepEqual(signature("run_skill_script"), ["skill", "script", "arguments?"]);
  });

  test("get_available_skills and the catalog list only what the model may load", async () => {
    assert.equal(
      await oc.toolResult("get_available_skills", {}),
      "- huge (agents-project): Does the huge job.\n- kit (agents-project): Does the kit job.",
    );
    assert.match(await oc.toolResult("get_available_skills", { query: "k*t" }), /^- kit [^\n]*$/);
    assert.match(await oc.toolResult("get_available_skills", { query: "(" }), /No skill matches/);
    const [first] = await oc.say(await oc.newSession());
    assert.match(first.text, /\n- huge\n- kit\n<\/available-skills>/);
  });

  test("use_skill gives the folder, scripts, files and tool names", async () => {
    const text = await oc.toolResult("use_skill", { skill: "agents-project:kit" });
    assert.ok(text.includes(`Folder: ${folder}\n`));
    assert.match(text, /Scripts: asked.sh, bin\/echo.sh, denied.sh, fail.sh, slow.sh\n/);
    assert.match(text, /Files: docs\/guide.md, plain.sh\n/);
    assert.match(text, /todowrite for TodoWrite/);
  });

  test("a skill that is longer than OpenCode's limit on tool output arrives whole", async () => {
    assertHolds((await oc.say(await oc.newSession(), [useSkill("huge")])).at(-1), huge);
    const script = [useSkill("huge"), ...FILLER, FULL];
    assertHolds((await oc.say(await oc.newSession(), script)).at(-1), huge);
  });

  test("of one that OpenCode's own tool has cut, the part that the model saw returns", async () => {
    for (const script of [
      [nativeSkill("huge"), ...FILLER, FULL],
      [...FILLER, nativeSkill("huge"), FULL],
    ]) {
      const requests = await oc.say(await oc.newSession(), script);
      const linesIn = ({ text }) => text.match(/Rule \d+ of huge: check the work before going on/g);
      const seen = linesIn(
        requests.findLast(({ kind }, at) => kind === "turn" && at < requests.length - 1),
      );
      assert.ok(seen.length > 100 && seen.length < huge.split("\n").length - 1);
      assert.deepEqual(linesIn(requests.at(-1)), seen);
    }
  });

  test("use_skill refuses what the model may not load, and says why", async () => {
    const use = (skill) => oc.toolResult("use_skill", { skill });
    assert.match(await use("kti"), /no skill named "kti". Did you mean kit\?/);
    assert.match(await use("release"), /only by the user/);
    assert.match(await use("internal-notes"), /excluded by skills.exclude/);
    assert.match(await use("agents-project:secret"), /rule which prevents you/);
    assert.match(await use(7), /skill: expected a string/);
  });

  test("read_skill_file stays in the skill's folder", async () => {
    assert.equal(await read("docs/guide.md"), "The guide.\n");
    for (const way of ["../../../private.txt", "link.txt", join(oc.box.project, "private.txt")]) {
      assert.match(await read(way), /outside the skill's folder/);
    }
  });

  test("run_skill_script passes arguments as they are, in the skill's folder", async () => {
    const words = ["two words", "$(touch shell.ran)", "; touch shell.ran", "*", ""];
    const echoed = words.map((word) => `[${word}]\n`).join("");
    assert.equal(await run("./bin/echo.sh", { arguments: words }), `${folder}\n${echoed}`);
    assert.ok(!existsSync(join(folder, "shell.ran")));
    assert.match(await run("fail.sh"), /failed with exit 3.\nwent wrong/);
  });

  test("run_skill_script runs only the skill's own scripts", async () => {
    for (const script of ["../../../outside.sh", "out.sh", "/bin/true", "plain.sh"]) {
      assert.match(await run(script), /kit has no script/);
    }
  });

  test("run_skill_script obeys OpenCode's permissions", async () => {
    assert.match(await run("denied.sh"), /rule which prevents you/);
    assert.ok(!existsSync(join(folder, "denied.ran")));

    const result = run("asked.sh", { arguments: ["a b"] });
    const question = await eventually(async () => (await oc.api("GET", "/permission"))[0]);
    assert.deepEqual(question.patterns, [`${folder}/asked.sh "a b"`]);
    assert.ok(!existsSync(join(folder, "asked.ran")));
    await oc.api("POST", `/permission/${question.id}/reply`, { reply: "once" });
    assert.match(await result, /succeeded/);
    assert.ok(existsSync(join(folder, "asked.ran")));
  });

  test("cancelling the turn ends a script and its children", async () => {
    const id = await oc.newSession();
    const turn = oc.say(id, [
      { tool: "run_skill_script", args: { skill: "kit", script: "slow.sh" } },
    ]);
    const file = join(folder, "slow.pid");
    const pid = await eventually(() => existsSync(file) && parseInt(readFileSync(file, "utf8")));
    assert.ok(isAlive(pid));
    await oc.api("POST", `/session/${id}/abort`);
    await turn;
    await eventually(() => !isAlive(pid));
  });
});
