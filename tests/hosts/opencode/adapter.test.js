// The plugin on messages that record.js took from the real OpenCode, with the real daemon.
import assert from "node:assert/strict";
import { test } from "node:test";
import { rowsOf } from "../../../client/hosts/opencode/plugin/record.js";
import { count, labels, Sandbox } from "../../support/sandbox.js";
import { wordsIn } from "../../support/words.js";
import { recordingOf } from "../faults.js";
import { assertReadAlike } from "../two-readers.js";
import { requestsOver } from "./played.js";

/** `request(n)` is the one that follows the first `n` messages, by a plugin that `start` loads. */
function recorded(t) {
  const box = new Sandbox(t);
  for (const name of ["audit", "deploy", "recent"]) box.skill(name);
  const messages = recordingOf("opencode", box);
  const session = { host: "opencode", id: messages[0].info.sessionID };
  let history;
  const start = () => {
    const request = requestsOver(box, session.id, () => history);
    return (length = Infinity) => ((history = messages.slice(0, length)), request());
  };
  const ask = (method, params) => box.client.call(method, { session, ...params });
  return { box, messages, session, start, ask };
}

const injectedIn = (request) =>
  request
    .filter(({ info }) => info.id.startsWith("msg_reprise_"))
    .flatMap(({ parts }) => parts.map(({ text }) => text))
    .join("\n");

test("both readers make the same events of the recorded session", async (t) => {
  const { box, messages, session } = recorded(t);
  const exported = { info: { id: session.id, directory: box.project }, messages };
  const file = box.write("export.json", JSON.stringify(exported, null, 2));
  assert.ok((await assertReadAlike(box, file, rowsOf(messages))).includes("compaction_ended"));
});

test("a session that is met after its compaction is read from its history", async (t) => {
  const { start, ask } = recorded(t);
  const text = injectedIn(await start()());
  const copies = ["audit", "deploy", "recent"].map((it) => count(text, `End of ${it}.`));
  assert.deepEqual(copies, [1, 1, 0]);
  assert.deepEqual((await ask("session.get")).loaded_skills, ["audit", "deploy", "recent"]);
});

test("a new summary is one compaction, with the skills of the kept tail", async (t) => {
  const { start, ask } = recorded(t);
  const request = start();
  for (const length of [1, Infinity, Infinity]) await request(length);
  const { compactions } = await ask("session.history");
  assert.deepEqual(
    compactions.map(({ omitted }) => labels(omitted.filter((it) => it.reason === "host_keeps"))),
    [["skill:recent"]],
  );
});

test("the payload follows the summary, once", async (t) => {
  const sent = await recorded(t).start()();
  const places = sent.flatMap(({ info }, at) => (info.id.startsWith("msg_reprise_") ? [at] : []));
  assert.deepEqual(places, [sent.findIndex(({ info }) => info.summary) + 1]);
});

test("field report 77: another plugin's reminder is not the user's words", async (t) => {
  const { messages, start } = recorded(t);
  messages[4].parts[0].text = "<system-reminder>Keep going.</system-reminder>";
  const request = start();
  await request(5);
  assert.deepEqual(wordsIn({ text: injectedIn(await request()) }), ["answered: Please go on."]);
});

test("a session that the plugin of 0.2.0 has followed gets nothing twice", async (t) => {
  const { session, start, ask } = recorded(t);
  const request = start();
  await request(5);
  const before = injectedIn(await request());
  // That plugin's bookmark has only the folder.
  await ask("session.activity", { session: { ...session, bookmark: { data: "/opencode" } } });
  assert.equal(injectedIn(await start()()), before);
  assert.equal((await ask("session.get")).compactions, 1);
});
