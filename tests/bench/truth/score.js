// Holds a replay against what its session shows. The patterns are simple on purpose, and share
// nothing with the product's rules.

const RUNNER = "(?:make|just|mise run|(?:npm|pnpm|yarn|bun)(?: run)?) ";
const START = "(?:^|&& |; |\\n|\\(|npx |bunx |run |-m |env |-- )(?:\\w+=\\S+ )*";
const invocation = (tools, tasks) => new RegExp(`${START}(?:${tools}|${RUNNER}(?:${tasks}))\\b`);

/** For each kind of check: the commands that run one, and what only a failed one prints. */
const KINDS = [
  {
    command: invocation("(?:go|cargo|bun) test|pytest|jest|vitest|ctest|rspec|node --test", "test"),
    failure:
      /^(?:\[\S+\] )?\s*(?:--- FAIL|FAIL\b|FAILED |\(fail\)|not ok |panic: )|\b[1-9]\d* (?:failed|failing|fail)\b(?:,| in |\s*$| \|)/m,
  },
  {
    command: invocation("golangci-lint run|go vet|eslint|ruff check|cargo clippy|biome", "lint"),
    failure:
      /\b[1-9]\d* issues?:|Found [1-9]\d* error|\([1-9]\d* errors?|\[lint\S*\] ERROR|^(?:vet: )?\S+\.go:\d+:\d+: /m,
  },
  {
    command: invocation("(?:go|cargo) build|cargo check|tsc|mypy", "build|typecheck"),
    failure: /error TS\d+|^error(?:\[E\d+\]|: could not compile)|^\S+\.go:\d+:\d+: |:\d+: error:/m,
  },
];
const SLIP = /command not found|no such file or directory|no task \S+ found|missing script/i;

const squeezed = (text) => text.replace(/\s+/g, " ").trim();
// eslint-disable-next-line no-control-regex
const withoutColours = (text) => text.replace(/\x1b\[[\d;]*m/g, "");

/** Whether `run` has failed as a check of this kind. */
function hasFailed(run, kind) {
  if (kind.failure.test(withoutColours(run.output))) return true;
  const isAlone = !/[;|&\n]/.test(run.command.replace(/^cd \S+ && |2>&1/g, ""));
  return isAlone && run.exit > 0 && run.exit < 124 && !SLIP.test(run.output);
}

/** The entries of a task block that have a verdict, each with the latest run that it may be of. */
function verdictsIn(block, runs) {
  return [...block.matchAll(/^- \[(passed|ok|failed)\] (.*)(?:\n {2}\|.*)*/gm)].map((match) => {
    const [text, verdict, line] = match;
    const command = line.replace(/( \((exit \d|in |\d+ files? edited).*\))$/, "");
    const pieces = command.split(/\*\*\*|\.\.\.|; | && /).map(squeezed);
    const isOf = (run) => pieces.every((piece) => squeezed(run.command).includes(piece));
    const isWhole = (run) => isOf(run) && endsCommand(squeezed(run.command), pieces.at(-1));
    const run = runs.findLast(isWhole) ?? runs.findLast(isOf);
    return { text, command, failed: verdict === "failed", run };
  });
}

/** Whether `piece` is somewhere in `command` with no further argument after it. */
function endsCommand(command, piece) {
  const rests = command.split(piece).slice(1);
  return rests.some((rest) => /^ ?(?:$|[;&)]|\|\|)/.test(rest));
}

function isWrongPass({ command, run }) {
  return KINDS.some((kind) => kind.command.test(command) && hasFailed(run, kind));
}

/** In Go and Rust, tests that pass show that the build has been mended. */
function hasCompiledSince(run, runs) {
  const [tests] = KINDS;
  const isPass = (each) => tests.command.test(each.command) && !hasFailed(each, tests);
  return (
    /(?:go|cargo) build/.test(run.command) && runs.some((it) => it.row > run.row && isPass(it))
  );
}

/** The latest run of each kind of check, if it has failed. */
function stillFailing(runs) {
  const failing = KINDS.map((kind) => {
    const run = runs.findLast((each) => kind.command.test(each.command));
    return run && hasFailed(run, kind) && !hasCompiledSince(run, runs) ? run : undefined;
  });
  return [...new Set(failing.filter(Boolean))];
}

/** By its start, and only its letters and digits, since a replay escapes and shortens. */
const gist = (text) => text.replace(/&\w+;|[^\p{L}\p{N}]/gu, "").slice(0, 60);

/** The messages that a replay marks as answered, by their gist. */
function answeredIn(words) {
  const said = words.matchAll(/<user-said state="answered">\n(.*?)\n<\/user-said>/gs);
  return [...said].map((match) => gist(match[1]));
}

/**
 * Each field lists cases, and `isMiss` marks those that the replay has wrong. `failures` has no
 * such mark: someone has to read them.
 */
export function score(replay, session) {
  const before = (list) => list.filter((each) => each.row <= replay.row);
  // A long payload comes in several parts.
  const partsOf = (kind) => replay.injections.filter((each) => each.kind === kind);
  const textOf = (kind) =>
    partsOf(kind)
      .map((each) => each.text)
      .join("\n");
  const runs = before(session.runs);
  const verdicts = verdictsIn(textOf("task"), runs);
  const failures = verdicts.filter((each) => each.failed);
  const words = textOf("words");
  const letters = words.replace(/&\w+;|[^\p{L}\p{N}]/gu, "");
  const answered = answeredIn(words);
  const requests = before(session.requests);
  const isCut = (request) => request.cutAt <= replay.row;
  const countOf = (list, text) => list.filter((each) => each === gist(text)).length;
  const ended = requests.filter((each) => !isCut(each)).map((each) => gist(each.text));
  return {
    passes: verdicts
      .filter((each) => !each.failed && each.run)
      .map((each) => ({ ...each, isMiss: isWrongPass(each) })),
    failures: failures.map((each) => ({
      ...each,
      later: runs.filter((run) => run.row > (each.run?.row ?? Infinity)),
    })),
    failing: stillFailing(runs).map((run) => ({
      run,
      isMiss: !failures.some((each) => each.run === run),
    })),
    decisions: before(session.decisions).map(({ text }) => ({
      text,
      isMiss: !letters.includes(gist(text)),
    })),
    // The same words may have been sent again, and answered then.
    cutRequests: requests.filter(isCut).map(({ text }) => ({
      text,
      isMiss: countOf(answered, text) > countOf(ended, text),
    })),
    block: textOf("task"),
    tokens: partsOf("task").reduce((sum, each) => sum + each.tokens, 0),
  };
}

export function runsCheck(run) {
  return KINDS.some((kind) => kind.command.test(run.command));
}
