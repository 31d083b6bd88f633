import assert from "node:assert/strict";
import { test } from "node:test";
import { runCells } from "./cell.js";
import { judge, mark } from "./oracle.js";

const [one, two, three] = [1, 2, 3].map((number) => mark("a", number));

test("the oracle finds what is lost, doubled or never seen, whatever surrounds a line", () => {
  const texts = { earlier: "", before: `1\t${one}\n2\t${two}`, after: `"${two}\\n${two}${three}"` };
  assert.deepEqual(judge("a", texts), {
    due: [one, two],
    lost: [one],
    doubled: [two],
    unseen: [three],
  });
  assert.deepEqual(judge("a", texts, "budget").lost, []);
  assert.deepEqual(judge("a", texts, "doubledByHost").doubled, []);
});

test("a line with its placeholder is not the line that the model saw", () => {
  const [raw, filled] = [mark("a", 1, "fix $ARGUMENTS"), mark("a", 1, "fix 4711")];
  const { lost, unseen } = judge("a", { earlier: filled, before: filled, after: raw });
  assert.deepEqual([lost, unseen], [[filled], [raw]]);
});

/** The labels of a cell's faults, where the host sends `first`, then `before`, then `after`. */
async function labelsOf(seen, first, before, after) {
  const turn = (text) => ({ kind: "turn", text });
  const requests = [turn(first), turn(before), { kind: "summary", text: "" }, turn(after)];
  const agent = { model: { requests }, box: { close() {} }, configure() {} };
  const way = {
    setUp: (cell) => cell.text("a", { size: one.length + 2 }),
    load() {},
    compact: () => requests,
    seen: { a: seen },
  };
  const [faults] = await runCells({ make: () => agent }, [way], { mode: "live" });
  return faults.map(({ label }) => label);
}

test("a cell fails if the model did not get what its way says", async () => {
  assert.deepEqual(await labelsOf("whole", "", one + two, one + two), []);
  assert.deepEqual(await labelsOf("whole", "", "", ""), ["not staged"]);
  assert.deepEqual(await labelsOf("whole", "", one, one), ["not staged"]);
  assert.deepEqual(await labelsOf("part", "", one, one + two), ["never seen"]);
  assert.deepEqual(await labelsOf("elsewhere", "", "", ""), ["not staged"]);
  assert.deepEqual(await labelsOf("elsewhere", one, "", one), ["revived"]);
  assert.deepEqual(await labelsOf("lastTurn", "", "", one), ["partly lost"]);
});
