// Runs cells of the matrix: a host, a way to load instructions, live or after a resume, with or
// without Reprise.
import assert from "node:assert/strict";
import { judge, mark, marksIn } from "./oracle.js";

/**
 * @typedef {object} Way How instructions reach a model. Its functions get a `Cell`.
 * @property {string} title The matrix's row. Ways of several hosts with one title share a row.
 * @property {number} [row] Its field report.
 * @property {Function} setUp Writes the files. It may return settings for `configure`.
 * @property {Function} load Drives the host until the model has the text.
 * @property {Record<string, keyof SEEN>} [seen] What the model gets of each text; "whole" if not said.
 * @property {Record<string, string>} [except] For a text, one of the oracle's `EXCEPTIONS`.
 * @property {Function} [compact] Forces the compaction in place of the driver's steps. Returns
 *   requests, whose first summary is the one judged, or the two requests `{before, after}`.
 * @property {Function} [check] Further assertions, made with Reprise only, once `after` is known.
 * @property {boolean} [alone] It cannot share a session with other ways, as one with `compact` cannot.
 * @property {boolean} [needsReprise] The stock host has no such way.
 * @property {("live"|"resumed")[]} [modes] If only one of them makes sense.
 * @property {"live"} [reportedIn] Its field report is about a session that was not resumed.
 * @property {Function} [make] Its own driver, in place of the host's. It then runs alone.
 * @property {string} [impossible] Why the host lets nobody pass. The cell is shown, and fails no run.
 */

/**
 * What a way can say that the model gets of a text, as a test of how many of its `total` lines were
 * in the last request before the compaction and in any request. It keeps a cell from passing empty.
 */
const SEEN = {
  whole: ({ last, total }) => last === total,
  part: ({ last, total }) => last > 0 && last < total,
  /** A decoy. */
  never: ({ ever }) => ever === 0,
  /** In a turn that was undone, or in another agent's context. It must not come back. */
  elsewhere: ({ last, ever }) => last === 0 && ever > 0,
  /** In the result of the last call before the compaction. Every line is due, sent yet or not. */
  lastTurn: ({ last, total }) => last === total,
};

export const MODES = ["live", "resumed"];

/** What a way works with. `before`, `after` and `requests` are there by the time of its `check`. */
class Cell {
  /** The marked texts that this way has written, by name. */
  texts = new Map();

  constructor(agent, { connect, mode }) {
    Object.assign(this, { agent, box: agent.box, connect, mode });
  }

  /** Marked lines of about `size` characters, after one line for each of `words`. */
  text(name, { size = 300, words = [] } = {}) {
    const lines = words.map((it, index) => mark(name, index + 1, it));
    for (let length = 0; length < size; length += lines.at(-1).length + 1) {
      lines.push(mark(name, lines.length + 1));
    }
    this.texts.set(name, lines);
    return lines.join("\n");
  }

  /** Writes a skill of marked lines, and returns its file. Namesakes differ in `text`, its marks' name. */
  skill(name, { root = this.agent.skillRoot, text = name, size, words, ...header } = {}) {
    const fields = { name, description: `Does the ${name} job.`, ...header };
    const lines = Object.entries(fields).map(([key, value]) => `${key}: ${value}\n`);
    const body = this.text(text, { size, words });
    return this.box.write(`${root}/${name}/SKILL.md`, `---\n${lines.join("")}---\n\n${body}\n`);
  }

  /** The text `name` in the first request after the compaction, with what stands around it. */
  surroundings(name) {
    const { text } = this.after;
    const marks = marksIn(text, name);
    assert.ok(marks.length > 0, `${name} is not in the request`);
    const [start, end] = [text.indexOf(marks[0].line), text.lastIndexOf(marks.at(-1).line)];
    return text.slice(Math.max(0, start - 1000), end + 1000);
  }

  /** The output of a `reprise` command with `--json`. */
  async json(...args) {
    return JSON.parse(await this.box.reprise(...args, "--json"));
  }
}

const textOf = (requests) => requests.map(({ text }) => text).join("\n");

/** A summarizer may be sent what no turn was, so its requests count with the last turn's. */
function aroundCompaction(requests, all) {
  if (!Array.isArray(requests)) return { last: [requests.before], ...requests };
  const start = requests.findIndex(({ kind }) => kind === "summary");
  assert.ok(start >= 0, "the host did not compact");
  const end = requests.findIndex(({ kind }, index) => index > start && kind === "turn");
  assert.ok(end >= 0, "no request followed the compaction");
  const isTurn = ({ kind }) => kind === "turn";
  const before =
    requests.slice(0, start).findLast(isTurn) ??
    all.slice(0, all.indexOf(requests[start])).findLast(isTurn);
  return { before, last: [before, ...requests.slice(start, end)], after: requests[end] };
}

/** A fault is `{label, detail}`: a word or two for the matrix, and a sentence. */
function faultsOfText(name, lines, way, { earlier, before, after }) {
  const seen = way.seen?.[name] ?? "whole";
  if (seen === "lastTurn") before = [before, ...lines].join("\n");
  const numbers = (text) => new Set(marksIn(text, name).map(({ number }) => number)).size;
  const [last, ever, total] = [numbers(before), numbers(earlier), lines.length];
  if (!SEEN[seen]({ last, ever, total })) {
    const found = `${last} of ${total} lines were in the last request, and ${ever} in any`;
    return [{ label: "not staged", detail: `${name} should be seen "${seen}", but ${found}` }];
  }
  const verdict = judge(name, { earlier, before, after }, way.except?.[name]);
  const revived = seen === "elsewhere" ? marksIn(after, name).map(({ line }) => line) : [];
  const { lost, doubled, unseen, due } = verdict;
  const loss = lost.length < due.length ? "partly lost" : "lost";
  return Object.entries({ [loss]: lost, doubled, "never seen": unseen, revived })
    .filter(([, found]) => found.length > 0)
    .map(([label, found]) => ({
      label,
      detail: `${label}: ${found.length} of the ${total} lines of ${name}, from ${found[0]}`,
    }));
}

async function faultsOfWay(way, cell, texts) {
  const faults = [...cell.texts].flatMap(([name, lines]) => faultsOfText(name, lines, way, texts));
  if (cell.texts.size === 0) faults.push({ label: "not staged", detail: "it has no marked text" });
  try {
    if (cell.connect) await way.check?.(cell);
  } catch (error) {
    faults.push({ label: "check fails", detail: error.message.slice(0, 500) });
  }
  return faults;
}

const isTable = (value) => value?.constructor === Object;

/** Settings of several ways as one. Lists are joined. */
function merged(first, second) {
  if (Array.isArray(first) && Array.isArray(second)) return [...first, ...second];
  if (!isTable(first) || !isTable(second)) return second ?? first;
  const keys = Object.keys({ ...first, ...second });
  return Object.fromEntries(keys.map((key) => [key, merged(first[key], second[key])]));
}

async function play(agent, ways, options) {
  const cells = ways.map(() => new Cell(agent, options));
  let settings = {};
  for (const [index, way] of ways.entries()) {
    const own = await way.setUp(cells[index]);
    if (isTable(own)) settings = merged(settings, own);
  }
  await agent.configure({ ...settings, connect: options.connect });
  for (const [index, way] of ways.entries()) await way.load(cells[index]);
  if (options.mode === "resumed") await agent.restart();

  const compact = ways[0].compact ?? (() => agent.say([agent.filler(), agent.full()]));
  const { requests } = agent.model;
  const { before, last, after } = aroundCompaction(await compact(cells[0]), requests);
  const earlier = textOf(requests.slice(0, requests.indexOf(after)));
  const texts = { earlier, before: textOf(last), after: after.text };
  const results = [];
  for (const [index, way] of ways.entries()) {
    Object.assign(cells[index], { before, after, requests });
    results.push(await faultsOfWay(way, cells[index], texts));
  }
  return results;
}

export const runsAlone = (way) => Boolean(way.alone || way.compact || way.make);

/**
 * Runs `ways` in one session of `host`, and returns the faults of each: none if its cell passes.
 * Ways that share a session need texts and skills of different names.
 */
export async function runCells(host, ways, { connect, mode }) {
  assert.ok(ways.length === 1 || !ways.some(runsAlone), "these ways cannot share a session");
  const agent = (ways[0].make ?? host.make)();
  try {
    return await play(agent, ways, { connect, mode });
  } catch (error) {
    return ways.map(() => [{ label: "not staged", detail: error.stack }]);
  } finally {
    await agent.box.close();
  }
}
