// What a client has seen the model get: `skills.observed` and `session.rewound`.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bodyOf, count, labels, Sandbox, textOf } from "../support/sandbox.js";

async function setUp(t) {
  const box = new Sandbox(t);
  box.settings('skills.catalog = "off"');
  const call = box.session();
  await call("session.message");
  const fileOf = (name) => join(box.project, ".agents/skills", name, "SKILL.md");
  const give = (...given) => call("skills.observed", { given });
  const printed = (name, from, to) => ({
    seen_as: "output",
    files: [fileOf(name)],
    text: readFileSync(fileOf(name), "utf8").split(/\r?\n/).slice(from, to).join("\n"),
  });
  let compactions = 0;
  const compact = () => call("session.compacted", { key: `c${++compactions}` });
  return { box, call, fileOf, give, printed, compact };
}

test("a load returns with the host's text, whatever is on disk under its name", async (t) => {
  const { box, give, compact } = await setUp(t);
  box.skill("ship");
  await give({ seen_as: "command", name: "ship", text: "Ship issue 4711." });
  const text = textOf(await compact());
  assert.match(text, /were an earlier request[^]*Ship issue 4711\./);
  assert.doesNotMatch(text, /Rule 1 of ship/);
});

test("a load without a text is only named, and the history says why", async (t) => {
  const { box, call, give, compact } = await setUp(t);
  box.skill("ship");
  await give({ seen_as: "skill", name: "ship" });
  const { injections, omitted } = await compact();
  assert.deepEqual(labels(injections), ["notice"]);
  assert.equal(omitted[0].reason, "not_captured");
  const [{ confirmed, unchecked }] = (await call("session.history")).compactions;
  assert.equal(confirmed, undefined);
  assert.ok((await box.reprise("history")).includes(unchecked));
});

test("a skill that was read, but not as its file has it, is a loss, and is to be read again", async (t) => {
  const { box, fileOf, give, printed, compact } = await setUp(t);
  const body = box.skill("joined", { size: 1000 });
  for (const name of ["rewritten", "searched", "counted"]) box.skill(name, { size: 1000 });
  const changed = (name, change) => ({ ...printed(name), text: change(printed(name).text) });
  const earlier = { ...printed("rewritten"), at: Date.now() - 1000 };
  box.skill("rewritten", { body: bodyOf("new") });
  await give(
    changed("joined", (text) => text.replaceAll("\n", " ")),
    changed("searched", (text) => text.match(/^\d*[27]\..*/gm).join(" | ")),
    changed("counted", () => "24"),
    earlier,
  );
  const replay = await compact();
  assert.deepEqual(labels(replay.injections), ["notice"]);
  assert.deepEqual(
    replay.omitted.map(({ name, reason }) => `${name} ${reason}`),
    ["joined not_captured", "rewritten not_captured"],
  );
  assert.ok(textOf(replay).includes(`not captured: joined (file: ${fileOf("joined")}), rewritten`));
  assert.match(textOf(replay), /Read or load one again/);
  const history = await box.reprise("history");
  assert.match(history, /left out +joined +not captured/);
  assert.doesNotMatch(history, /confirmed/);

  await give(printed("joined"));
  assert.equal(count(textOf(await compact()), body), 1);
});

test("field report 97: only a skill that is on offer can be loaded by reading it", async (t) => {
  const box = new Sandbox(t);
  const call = box.session("s1", { host: "codex" });
  await call("session.message");
  const roots = {
    downloaded: "downloads/pack/.claude/skills",
    shop: "../.codex/.tmp/marketplaces/shop/skills",
    worktree: "../.codex/worktrees/other/.agents/skills",
    installed: "../.codex/plugins/cache/shop/kit/1.0.0/skills",
    "built-in": "../.codex/skills/.system",
  };
  const given = Object.entries(roots).map(([name, root]) => {
    box.skill(name, { root });
    const file = join(box.project, root, name, "SKILL.md");
    return { seen_as: "output", files: [file], text: readFileSync(file, "utf8") };
  });
  await call("skills.observed", { given });
  assert.deepEqual((await call("session.get")).loaded_skills.sort(), ["built-in", "installed"]);
});

test("a peek at the header is no load, and ranged reads add up", async (t) => {
  const { box, fileOf, give, printed, compact } = await setUp(t);
  const body = box.skill("long", { size: 1000 });
  await give(printed("long", 0, 4));
  assert.deepEqual((await compact()).injections, []);

  await give(printed("long", 0, 8), printed("long", 10, 12));
  const part = textOf(await compact());
  assert.ok(part.includes(`It is partial: you saw only these lines of ${fileOf("long")}`));
  assert.deepEqual(part.match(/^\d+\.|^\[\.\.\.\]/gm).join(" "), "1. 2. 3. [...] 6. 7. [...]");

  await give(printed("long", 8));
  const whole = textOf(await compact());
  assert.equal(count(whole, body), 1);
  assert.doesNotMatch(whole, /partial/);
});

test("a file with a byte-order mark and CRLF is recognised in a tool's result", async (t) => {
  const { box, fileOf, give, compact } = await setUp(t);
  const body = box.skill("saved");
  const text = `\ufeff${readFileSync(fileOf("saved"), "utf8").replaceAll("\n", "\r\n")}`;
  box.write(fileOf("saved"), text);
  await give({ seen_as: "output", text });
  assert.equal(count(textOf(await compact()), body), 1);
});

test("a skill returns as it was read, after its file has changed or gone", async (t) => {
  const { box, fileOf, give, printed, compact } = await setUp(t);
  const bodies = [box.skill("changed"), box.skill("gone")];
  await give(printed("changed"), printed("gone"));
  box.skill("changed", { body: bodyOf("new") });
  rmSync(fileOf("gone"));
  const text = textOf(await compact());
  for (const body of bodies) assert.equal(count(text, body), 1);
  assert.match(text, /has changed since they were loaded: changed\.[^]*is gone[^]*: gone\./);
});

test("an output that the host has masked is owed, with no compaction", async (t) => {
  const { box, call, give, printed } = await setUp(t);
  const body = box.skill("masked", { size: 1000 });
  await give(printed("masked"));
  await call("skills.observed", { given: [], present: [printed("masked")] });
  assert.deepEqual((await call("session.pending")).injections, []);
  await call("skills.observed", { given: [], present: [printed("masked", 0, 8)] });
  assert.equal(count(textOf(await call("session.pending")), body), 1);
});

test("a load that the first request lacks is missing, though no plan had it", async (t) => {
  const { call, give, compact } = await setUp(t);
  const at = Date.now() - 1000;
  await compact();
  await give({ seen_as: "command", name: "late", text: "Be late.", at, host_lead: 0 });
  await call("session.confirm", { injected: [], present: [] });
  const [{ confirmed, missing }] = (await call("session.history")).compactions;
  assert.deepEqual({ confirmed, missing }, { confirmed: false, missing: ["late"] });
  assert.match(textOf(await call("session.pending")), /Be late\./);
});

test("a rewind takes out the loads and commands of the undone turns", async (t) => {
  const { call, give, compact } = await setUp(t);
  const start = Date.now() - 10_000;
  for (const [name, at] of Object.entries({ kept: start + 100, undone: start + 200 })) {
    await call("session.message", { at });
    await give({ seen_as: "command", name, text: `Do the ${name} thing.`, at });
    await call("session.activity", {
      commands: [{ command: `make test-${name}`, failed: false }],
      at,
    });
  }
  await call("session.rewound", { after: start + 150, until: start + 250 });
  const text = textOf(await compact());
  assert.match(text, /Do the kept thing[^]*make test-kept/);
  assert.doesNotMatch(text, /undone/);
});
