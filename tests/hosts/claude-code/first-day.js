// Follows docs/first-day.md in the real Claude Code, on a terminal, against a mock model.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { BIN, eventually, SOURCE } from "../../support/sandbox.js";
import { Tmux } from "../../support/tmux.js";
import { ClaudeCodeTerminal } from "./terminal.js";

export const COLUMNS = 100;
const FAILURE = "price_test.c:41: error: expected 9.99, got 10.00";

/** The page's steps: `$` begins a command and `>` a prompt, and the lines below are what appears. */
function stepsOfPage() {
  const page = readFileSync(join(SOURCE, "docs/first-day.md"), "utf8");
  return [...page.matchAll(/^```console\n([^]*?)^```/gm)]
    .flatMap(([, block]) => block.split(/^(?=[$>] )/m))
    .map((step) => step.trimEnd().split("\n"))
    .map(([first, ...shown]) => ({ isCommand: first[0] === "$", typed: first.slice(2), shown }));
}

/** What the model does for a prompt. */
const scriptFor = (agent, prompt) =>
  ({
    "Fix the rounding of prices.": [
      agent.read(join(agent.box.project, ".agents/skills/commit-message/SKILL.md")),
      agent.shell("make test"),
      { text: "The test of prices fails on 9.99" },
    ],
    "Wait for my go-ahead before you commit.": [{ text: "I will wait" }],
    "pin: Do not touch the tax table.": [{ text: "Noted", tokens: 181_000 }],
    "Go on.": [{ text: "Next is the failure at line 41", tokens: 24_000 }],
    "Push it.": [agent.shell("git push origin main"), { text: "I will open a pull request" }],
  })[prompt];

/** Runs a command on a terminal of its own, and agrees to what it asks. */
async function run(box, command) {
  const tmux = new Tmux(box, "shell");
  await tmux.start(["sh", "-c", `${command}; echo "exit $?"; exec sleep 600`], COLUMNS);
  try {
    for (let answers = 0; ; answers++) {
      const asksAgain = `(?:\\[y/N\\][^]*?){${answers + 1}}`;
      if (/^exit \d/m.test(await tmux.shows(new RegExp(`^exit \\d|${asksAgain}`, "im")))) break;
      await tmux.run("send-keys", "y", "Enter");
    }
    return { screen: await tmux.screen(), coloured: await tmux.screen("-e") };
  } finally {
    await tmux.stop();
  }
}

/** Without what differs from run to run: numbers, ages and the places where lines wrap. */
const steady = (text) =>
  text
    .replace(/\d+[sm] ago/g, "just now")
    .replace(/\d[\d,.]*/g, "N")
    .replace(/\s+/g, " ")
    .trim();

/** Looks until the screen has the page's lines: Claude Code draws and writes a moment late. */
async function screenWith({ typed, shown }, look) {
  let seen;
  const isMissing = (line) => line !== "..." && !steady(seen.screen).includes(steady(line));
  await eventually(async () => (seen = await look()) && !shown.some(isMissing)).catch(() => {});
  assert.deepEqual(shown.filter(isMissing), [], `${typed}:\n${seen.screen.trimEnd()}`);
  return seen;
}

/** By what was typed: the `screen` after it, plain and `coloured`, and the model's `requests`. */
export async function followFirstDay() {
  const agent = new ClaudeCodeTerminal();
  const { box } = agent;
  try {
    agent.columns = COLUMNS;
    cpSync(BIN, join(box.home, ".local/bin"), { recursive: true });
    box.env.PATH = box.env.PATH.replace(BIN, join(box.home, ".local/bin"));
    cpSync(join(SOURCE, "packaging/example/.agents"), join(box.project, ".agents"), {
      recursive: true,
    });
    box.write("Makefile", `test:\n\t@echo "${FAILURE}"; false\n`);
    await agent.configure({ connect: false });
    const look = async () => ({ screen: await agent.screen(), coloured: await agent.screen("-e") });
    const after = {};
    for (const step of stepsOfPage()) {
      const { typed } = step;
      if (step.isCommand) {
        after[typed] = await screenWith(step, () => run(box, typed));
        assert.match(after[typed].screen, /^exit 0$/m);
      } else {
        const requests = await (typed === "/compact"
          ? agent.compact()
          : agent.say(scriptFor(agent, typed), { prompt: typed }));
        after[typed] = { requests, ...(await screenWith(step, look)) };
      }
    }
    return after;
  } finally {
    await box.close();
  }
}
