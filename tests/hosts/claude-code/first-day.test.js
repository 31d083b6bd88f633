import assert from "node:assert/strict";
import { test } from "node:test";

import { count } from "../../support/sandbox.js";
import { followFirstDay } from "./first-day.js";

/** Without what differs from run to run: numbers, ages and the places where lines wrap. */
const steady = (text) =>
  text
    .replace(/\d+[sm] ago/g, "just now")
    .replace(/\d[\d,.]*/g, "N")
    .replace(/\s+/g, " ")
    .trim();

test("the first day goes as the manual says", async () => {
  const requestsAfter = {};
  for await (const { typed, shown, screen, isCommand, requests } of followFirstDay()) {
    if (isCommand) assert.match(screen, /^exit 0$/m, typed);
    for (const line of shown.filter((it) => it.trim() !== "..."))
      assert.ok(steady(screen).includes(steady(line)), `${typed}: no "${line}" in\n${screen}`);
    requestsAfter[typed] = requests;
  }
  assert.match(
    requestsAfter["Go on."][0].text,
    /<pin [^]*tax table[^]*<skill [^]*staged diff[^]*go-ahead[^]*expected 9\.99/,
  );
  assert.equal(count(requestsAfter["Go on."][0].text, "not your memory of it"), 1);
  assert.match(requestsAfter["Push it."].at(-1).text, /held this call[^]*open a pull request/);
});
