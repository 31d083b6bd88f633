// How true the replays of real sessions are. It plays each transcript in a folder through
// `reprise audit`, and holds each replay against what the transcript itself shows.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { BIN } from "../support/sandbox.js";
import { runsCheck, score } from "./truth/score.js";
import { readSession } from "./truth/transcript.js";

const USAGE = `usage: ./dev bench truth FOLDER [--failures] [--misses] [--blocks] [--cut SHARE]
  FOLDER       has transcripts of Claude Code or Codex, named *.jsonl
  --failures   print each listed failure beside what followed it
  --misses     print each case that counts against a replay
  --blocks     print each task block
  --program P  measure another build of reprise
  --cut SHARE  compact every session at this share of its rows, such as 0.5`;

const USUAL_CUT = 0.75;

function readOptions() {
  const flag = /** @type {const} */ ({ type: "boolean" });
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      program: { type: "string", default: join(BIN, "reprise") },
      cut: { type: "string" },
      failures: flag,
      misses: flag,
      blocks: flag,
    },
  });
  const cut = values.cut === undefined ? undefined : Number(values.cut);
  if (positionals.length !== 1) throw new Error("Name one folder.");
  if (cut !== undefined && !(cut > 0 && cut <= 1))
    throw new Error("--cut takes a number above 0 and up to 1.");
  const [folder] = positionals;
  const names = fs.readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  if (names.length === 0) throw new Error(`${folder} has no *.jsonl file.`);
  return { ...values, cut, folder, names };
}

/** The replays after the compactions in `lines`, or else the one at their end. */
function replaysOf(lines, program) {
  const home = fs.mkdtempSync(join(tmpdir(), "reprise-truth-"));
  try {
    const copy = join(home, "session.jsonl");
    fs.writeFileSync(copy, `${lines.join("\n")}\n`);
    const audit = execFileSync(program, ["audit", "--json", copy], {
      env: { HOME: home },
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: Infinity,
    });
    return JSON.parse(audit).replays;
  } finally {
    fs.rmSync(home, { recursive: true });
  }
}

function scoresOf(name, options) {
  let lines = fs.readFileSync(join(options.folder, name), "utf8").trimEnd().split("\n");
  let session = readSession(lines);
  if (session.requests.length === 0) throw new Error("it has no request to Claude Code or Codex");
  if (options.cut !== undefined || session.compactions.length === 0) {
    // Without its own compactions, the audit gives the replay at the end.
    lines = lines
      .slice(0, Math.ceil(lines.length * (options.cut ?? USUAL_CUT)))
      .filter((_, index) => !session.compactions.includes(index + 1));
    session = readSession(lines);
  }
  return replaysOf(lines, options.program).map((replay) => ({
    place: `${name}:${replay.row}`,
    ...score(replay, session),
  }));
}

function describe(run, lines) {
  if (!run) return "  (its run was not found)";
  const end = run.output.trim().split("\n").slice(-lines);
  return [
    `  row ${run.row}, exit ${run.exit}: ${run.command.replace(/\s+/g, " ").slice(0, 240)}`,
    ...end.map((line) => `      ${line.slice(0, 160)}`),
  ].join("\n");
}

function printDetails(scored, options) {
  if (options.blocks) console.log(`\n== ${scored.place}\n${scored.block}`);
  for (const { text, run, later } of options.failures ? scored.failures : []) {
    console.log(`\n== ${scored.place}: listed\n${text}\n${describe(run, 2)}`);
    console.log(`  ${later.length} commands followed. The next, and the last checks:`);
    for (const each of new Set([...later.slice(0, 1), ...later.filter(runsCheck).slice(-4)]))
      console.log(describe(each, 1));
  }
  for (const field of options.misses ? ["passes", "failing", "decisions", "cutRequests"] : []) {
    for (const { text = "", run } of scored[field].filter((each) => each.isMiss)) {
      console.log(`\n== ${scored.place}: miss in ${field}\n${text.slice(0, 200)}`);
      if (run) console.log(describe(run, 8));
    }
  }
}

function printTable(scores) {
  const cases = (field) => scores.flatMap((each) => each[field]);
  const share = (field, isMiss) => {
    const all = cases(field);
    const count = all.filter((each) => each.isMiss === isMiss).length;
    const percent = all.length > 0 ? ` (${((100 * count) / all.length).toFixed(1)}%)` : "";
    return `${count} of ${all.length}${percent}`;
  };
  const tokens = cases("tokens").sort((a, b) => a - b);
  console.log(`
| | Figure |
|---|---|
| Replays | ${scores.length} |
| Checks shown as passed that had failed | ${share("passes", true)} |
| Listed failures (read them with --failures) | ${cases("failures").length} |
| Checks still failing at the compaction that are listed | ${share("failing", false)} |
| The user's decisions that come back | ${share("decisions", false)} |
| Stopped or cut-off requests called \`answered\` | ${share("cutRequests", true)} |
| Median tokens of the task block | ${tokens[Math.floor(tokens.length / 2)] ?? 0} |`);
}

function main() {
  let options;
  try {
    options = readOptions();
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    return 2;
  }
  const scores = [];
  for (const name of options.names) {
    try {
      const found = scoresOf(name, options);
      for (const each of found) printDetails(each, options);
      scores.push(...found);
    } catch (error) {
      console.error(`${name} is left out: ${error.stderr?.trim() || error.message}`);
    }
  }
  printTable(scores);
  return scores.length > 0 ? 0 : 1;
}

process.exitCode = main();
