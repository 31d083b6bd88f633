// Checks on the requests that a mock model has received.
import assert from "node:assert/strict";
import { count } from "../support/sandbox.js";

/** The request that follows each summary. */
export const afterSummaries = (requests) =>
  requests.filter((_, index) => requests[index - 1]?.kind === "summary");

/** Each body is in the request whole, and no line of it a second time. So is the catalog. */
export function assertHolds(request, ...bodies) {
  assert.equal(count(request.text, "<available-skills>"), 1, "catalogs in the request");
  for (const body of bodies) {
    const lines = body.split("\n");
    for (const part of [body, `\n${lines[0]}\n`, lines.at(-1)]) {
      assert.equal(count(`\n${request.text}`, part), 1, `copies of "${part.slice(0, 40)}"`);
    }
  }
}

export function assertLacks(request, ...bodies) {
  for (const body of bodies) assert.equal(count(request.text, body.split("\n")[0]), 0);
}
