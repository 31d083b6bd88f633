// Every build opens what a release stored, and answers what a release answered.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileOf, play, stage } from "../releases/exchange.js";

const RECORDINGS = readdirSync(fileOf(".")).filter((name) => name.endsWith(".jsonl"));

for (const name of RECORDINGS) {
  test(`${name} is answered as it was`, async (t) => {
    const database = name.startsWith("format") && name.replace(".jsonl", ".db");
    await play(await stage(t, database), name);
  });
}

test("this build's protocol and format are among the recordings", async (t) => {
  const box = await stage(t);
  const { protocol, version } = await box.client.call("daemon.info");
  const { stdout } = await box.run("sqlite3", [join(box.state, "state.db"), "PRAGMA user_version"]);
  for (const name of [
    `protocol-${protocol}-at-${version}.jsonl`,
    `format-${stdout.trim()}.jsonl`,
  ]) {
    assert.ok(RECORDINGS.includes(name), `${name} is missing; see tests/releases/record.js`);
  }
});

test("each method is in a recording", async (t) => {
  const { methods } = await (await stage(t)).client.call("daemon.info");
  const all = RECORDINGS.map((name) => readFileSync(fileOf(name), "utf8")).join("");
  assert.deepEqual(
    methods.filter((method) => !all.includes(`"method":"${method}"`)),
    [],
  );
});

test("a released format, once opened, has the schema of a new database", async (t) => {
  const schemaOf = async (database) => {
    const box = await stage(t, database);
    const query = "SELECT type, name FROM sqlite_schema UNION ALL SELECT s.name, c.name || c.type";
    const rest = "FROM sqlite_schema s, pragma_table_info(s.name) c ORDER BY 1, 2";
    const { stdout } = await box.run("sqlite3", [join(box.state, "state.db"), `${query} ${rest}`]);
    assert.match(stdout, /sessions/);
    return stdout;
  };
  const fresh = await schemaOf();
  for (const name of readdirSync(fileOf(".")).filter((each) => each.endsWith(".db"))) {
    assert.equal(await schemaOf(name), fresh, name);
  }
});
