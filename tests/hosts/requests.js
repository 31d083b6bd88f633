// Checks on the requests that a mock model has received.
import assert from "node:assert/strict";
import { count } from "../support/sandbox.js";

/** The request that follows each summary. */
export const afterSummaries = (requests) =>
  requests.filter(({ kind }, index) => kind === "turn" && requests[index - 1]?.kind === "summary");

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

/** How many of the lines of `body` are in the request, and how many of them more than once. */
export function linesHeld(request, body) {
  const copies = body
    .split("\n")
    .map((line) => count(`\n${request.text}`.replace(/\n(Output: | +)/g, "\n"), `\n${line}`));
  const share = (least) => copies.filter((it) => it >= least).length / copies.length;
  return { held: share(1), doubled: share(2) };
}

/** For a skill that may come in parts: every line is there, and at most 5% of them twice. */
export function assertEveryLine(request, ...bodies) {
  for (const body of bodies) {
    const { held, doubled } = linesHeld(request, body);
    assert.ok(held === 1 && doubled <= 0.05, `${body.slice(-15)} ${held} held, ${doubled} doubled`);
  }
  assert.ok(count(request.text, "<available-skills>") <= 1, "the catalog is doubled");
}

export function assertLacks(request, ...bodies) {
  for (const body of bodies) assert.equal(count(request.text, body.split("\n")[0]), 0);
}

/** The lists of skills that Reprise has put into a request, as one text. */
export const catalogOf = ({ text }) =>
  (text.match(/<available-skills>[^]*?<\/available-skills>/g) ?? []).join("\n");

/** Those of `names` that Reprise offers in a request. */
export const offered = (request, names) =>
  names.filter((name) => new RegExp(`^- ${name}[:\\s]`, "m").test(catalogOf(request)));
