import assert from "node:assert/strict";
import { test } from "node:test";

import { count } from "../../support/sandbox.js";
import { followFirstDay } from "./first-day.js";

test("the first day goes as the manual says", async () => {
  const after = await followFirstDay();
  const { text } = after["Go on."].requests[0];
  assert.match(text, /<pin [^]*tax table[^]*<skill [^]*staged diff[^]*go-ahead[^]*expected 9\.99/);
  assert.equal(count(text, "not your memory of it"), 1);
  assert.match(after["Push it."].requests.at(-1).text, /held this call[^]*open a pull request/);
});
