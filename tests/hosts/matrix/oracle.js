// The one rule that every cell is judged by. It reads model requests, and knows nothing of Reprise.
//
// Of the marked lines in the test's own instruction files, each that was in the last request before
// the compaction is in the first request after it, once, and none is there that was never in a
// request.

/** The rule's exceptions: the fewest and the most copies of a line that each lets pass. */
export const EXCEPTIONS = {
  /** The text does not fit the room that a replay may take. */
  budget: [0, 1],
  /** The text is an order that has been carried out, and must not be given again. */
  oneShot: [0, 1],
  /** The user or the model has unloaded the text. */
  unloaded: [0, 1],
  /** Nobody offers the text as a skill, so it is no instruction. */
  notOffered: [0, 1],
  /** The host doubles the text by itself, and no hook can take a copy away. */
  doubledByHost: [1, 2],
};

/**
 * A marked line of the text `name`. All of it counts, so one whose placeholder has been filled in is
 * another line than the one on disk. `words` may hold no square bracket and no ellipsis.
 */
export const mark = (name, number, words = "check the work before going on") =>
  `[rule ${number} of ${name}: ${words}]`;

// A line that a host has cut short, or joined to another with an ellipsis, is no line.
const MARKED = /\[rule (\d+) of ([\w.-]+): [^[\]\n…]*\]/g;

/** Each marked line of `name` in `text`, as `{line, number}`, in order and with its repeats. */
export const marksIn = (text, name) =>
  [...text.matchAll(MARKED)]
    .filter((match) => match[2] === name)
    .map(([line, number]) => ({ line, number: Number(number) }));

/**
 * Applies the rule to the text `name`. `earlier` is all that the model was ever sent, `before` the
 * last request before the compaction, and `after` the first one after it. Returns the lines that
 * were `due`, and those that break the rule: `lost`, `doubled` and `unseen`.
 */
export function judge(name, { earlier, before, after }, exception) {
  const [fewest, most] = exception ? EXCEPTIONS[exception] : [1, 1];
  const linesIn = (text) => marksIn(text, name).map(({ line }) => line);
  const due = [...new Set(linesIn(before))];
  const seen = new Set([...due, ...linesIn(earlier)]);
  const copies = new Map();
  for (const line of linesIn(after)) copies.set(line, (copies.get(line) ?? 0) + 1);
  return {
    due,
    lost: due.filter((line) => (copies.get(line) ?? 0) < fewest),
    doubled: [...copies.keys()].filter((line) => copies.get(line) > most),
    unseen: [...copies.keys()].filter((line) => !seen.has(line)),
  };
}
