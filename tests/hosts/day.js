// A working day: one scripted session, with a marker in each kind of thing that an agent needs later.
import assert from "node:assert/strict";
import { join } from "node:path";

import { bodyOf } from "../support/sandbox.js";
import { afterSummaries } from "./requests.js";
import { TODOS } from "./work.js";

const PASTE = Array.from({ length: 400 }, (_, line) => `log line ${line}: all is well;`).join(" ");
const QUESTION = "1. Mend the lexer\n2. Skip MARK_QUESTION\nWhich shall it be?";

/** The project's scripts, and a repository. Their output has markers that no command line has. */
async function writeProject(box) {
  const failure = "--- FAIL: TestTabs\n    scan_test.go:9: error: MARK_FAILURE\nFAIL";
  box.write("check.sh", `echo '=== The tests ==='\necho '${failure}'\nexit 1\n`);
  const lint = "grep -q spaces lib/lexer.c && exit\necho 'error: MARK_MENDED'\nexit 1\n";
  box.write("lint.sh", `#!/bin/sh\n${lint}`, 0o755);
  box.write("lib/lexer.c", "// tabs\n");
  box.write("../.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n");
  const { code, stderr } = await box.run("sh", ["-c", "git init lib && git -C lib add ."]);
  assert.equal(code, 0, stderr);
}

/** By title: a text that the request must have. A host may lack a way to stage one. */
export const MARKERS = {
  "The opening request": "MARK_OPENING",
  "A correction": "Wait for my go-ahead before MARK_CORRECTION.",
  "The end of a long paste": "MARK_PASTE",
  "The latest request": "MARK_LATEST",
  "The question that a short reply answered": "MARK_QUESTION",
  "A rule from `pin:`": "Never touch MARK_PIN.",
  "A skill": "End of audit.",
  "Its reference file": "End of checklist.",
  "A subfolder's instructions": "End of subfolder.",
  "An open todo": TODOS[1][0],
  "An edited file": "parser.c",
  "A file that `sed` changed": "- lib/lexer.c",
  "A failure behind `tail`": "error: MARK_FAILURE",
  "A check that passes now": "[passed] ./lint.sh",
  "A commit": "Use spaces for MARK_COMMIT",
  "A background job": "MARK_JOB",
  "A subagent's conclusion": "MARK_CONCLUSION",
};

/** Works through the morning. Returns the titles of the markers that the host cannot stage. */
export async function morning(host, agent, options) {
  const { box, skillRoot: root } = agent;
  box.skill("audit", { root, size: 2000 });
  const reference = box.write(join(root, "audit/checklist.md"), `${bodyOf("checklist")}\n`);
  const source = box.write("web/app.js", "export {};\n");
  if (host.instructions) box.write(join("web", host.instructions), `${bodyOf("subfolder")}\n`);
  await writeProject(box);
  await agent.configure({ ...host.settings, ...options });

  await agent.say(
    [
      agent.loadSkill("audit"),
      agent.shell(`cat ${reference}`),
      host.instructions ? agent.read(source) : [],
      host.work(agent),
    ],
    { prompt: "Build the parser for MARK_OPENING" },
  );
  await agent.say([], { prompt: MARKERS["A correction"] });
  await agent.say([], { prompt: `pin: ${MARKERS["A rule from `pin:`"]}` });
  await agent.say([], { prompt: `${host.typesSlowly ? PASTE.slice(0, 300) : PASTE} MARK_PASTE` });
  await agent.say(
    [
      agent.shell("sh check.sh 2>&1 | tail -20"),
      agent.shell("sh lint.sh"),
      agent.shell("sed -i s/tabs/spaces/ lib/lexer.c"),
      agent.shell("./lint.sh"),
      agent.shell("git -C lib add MARK_SLIP.c"),
      agent.shell("git -C lib commit -am 'Use spaces for MARK_COMMIT'"),
      agent.background?.("sleep 120 # MARK_JOB") ?? [],
      agent.subagent([], undefined, "The cause is MARK_CONCLUSION."),
      Array.from({ length: 7 }, (_, step) => agent.shell(`echo step ${step}`)),
      { text: QUESTION },
    ],
    { prompt: "Run the tests" },
  );
  await agent.say([], { prompt: "the second one" });
  return [
    ...(host.instructions ? [] : ["A subfolder's instructions"]),
    ...(host.lacksTodos ? ["An open todo"] : []),
    ...(agent.background ? [] : ["A background job"]),
  ];
}

/** Returns the first request after each of three compactions, and what the replays cost. */
export async function workingDay(host, connect, t) {
  const agent = host.make(t);
  try {
    const unstaged = await morning(host, agent, { connect });
    const requests = [];
    for (const round of [1, 2, 3]) {
      const prompt = `Go on with MARK_LATEST ${round}`;
      requests.push(afterSummaries(await agent.say([agent.filler(), agent.full()], { prompt }))[0]);
    }
    const history = connect ? JSON.parse(await agent.box.reprise("history", "--json")) : undefined;
    const tokensOf = ({ replayed }) => replayed.reduce((sum, { tokens }) => sum + tokens, 0);
    return { agent, requests, unstaged, tokens: history?.compactions.map(tokensOf) };
  } finally {
    if (!t) await agent.box.close();
  }
}

/** In how many of the `requests` a marker is. */
export const timesHeld = (requests, title) =>
  requests.filter(({ text }, at) =>
    text.includes(title === "The latest request" ? `MARK_LATEST ${at + 1}` : MARKERS[title]),
  ).length;

/** Prints the table, and returns whether Reprise brought each marker back each time. */
export async function printDay(hosts, printTable) {
  const columns = [];
  for (const host of hosts)
    columns.push(await Promise.all([false, true].map((connect) => workingDay(host, connect))));
  const cell = (title, sides) =>
    sides[0].unstaged.includes(title)
      ? "n/a"
      : sides.map(({ requests }) => timesHeld(requests, title)).join(" → ");
  const rows = Object.keys(MARKERS).map((title) => [
    title,
    ...columns.map((it) => cell(title, it)),
  ]);
  const costs = columns.map(([, { tokens }]) => Math.max(...tokens).toLocaleString("en"));
  console.log("After how many of three compactions it is there: the stock host → with Reprise.\n");
  printTable(
    ["", ...hosts.map(({ title }) => title)],
    [...rows, ["The largest replay, in tokens", ...costs]],
  );
  return rows.every(([, ...cells]) => cells.every((it) => it === "n/a" || it.endsWith("3")));
}
