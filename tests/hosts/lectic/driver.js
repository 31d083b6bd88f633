// The real Lectic in a sandbox, with a mock model. It runs only where a `lectic` is on PATH.
import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Sandbox } from "../../support/sandbox.js";
import { MockAnthropic } from "../claude-code/mock.js";
import { stringsOf } from "../mock-model.js";

export const FOLDER = process.env.PATH.split(delimiter).find((it) =>
  existsSync(join(it, "lectic")),
);
const HEADER = `---
interlocutor:
  name: Bot
  prompt: You help.
  provider: anthropic
  model: chosen-model
  tools: [{name: echo, exec: echo}, {name: sh, exec: sh}, {name: skills, exec: lectic skills}]
---

`;
export const echo = (tokens) => ({ tool: "echo", args: { argv: ["hello"] }, tokens });
export const LOADS = [
  { text: "<use-skill>alpha</use-skill>" },
  { tool: "skills", args: { argv: ["activate", "beta"] } },
];

class MockForLectic extends MockAnthropic {
  kindOf({ system }) {
    return stringsOf(system).includes("You summarize") ? "summary" : "turn";
  }
}

export async function setUp(t, piped, size = 40_000) {
  const model = new MockForLectic();
  const box = new Sandbox(t, { ANTHROPIC_BASE_URL: await model.listen(), ANTHROPIC_API_KEY: "x" });
  box.atClose(() => model.close());
  box.env.PATH += delimiter + FOLDER;
  const bodies = [
    box.skill("alpha", { size }),
    box.skill("beta", { root: "../.local/share/lectic/skills" }),
  ];
  await box.reprise("connect", "lectic");
  await box.client.call("daemon.info");
  const file = box.write("talk.lec", HEADER);

  async function say(text, script = []) {
    const from = model.requests.length;
    model.script = [...script];
    appendFileSync(file, `\n\n${text}\n`);
    const run = piped
      ? await box.run("lectic", [], { input: readFileSync(file) })
      : await box.run("lectic", ["--inplace", "--file", "talk.lec"]);
    if (piped) box.write(file, run.stdout);
    assert.equal(
      run.code,
      script.some(({ status }) => status) ? 1 : 0,
      run.stdout.slice(-500) + run.stderr,
    );
    assert.deepEqual(model.script, []);
    return model.requests.slice(from);
  }
  return { box, model, bodies, say };
}
