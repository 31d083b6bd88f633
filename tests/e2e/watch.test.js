import assert from "node:assert/strict";
import { once } from "node:events";
import { createConnection } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, Sandbox } from "../support/sandbox.js";

async function subscribe(box) {
  const socket = createConnection(box.paths.socket).setEncoding("utf8");
  box.atClose(() => socket.destroy());
  socket.write('{"jsonrpc": "2.0", "id": 1, "method": "events.subscribe"}\n');
  await once(socket, "data");
  return socket;
}

test("a subscriber hears of each change, and one that never reads is dropped", async (t) => {
  const box = new Sandbox(t);
  const call = box.session("x".repeat(4000));
  await call("session.message");
  const deaf = (await subscribe(box)).pause();
  let heard = "";
  (await subscribe(box)).on("data", (text) => (heard += text));

  for (let i = 0; i < 300; i++) await call("session.usage", { input_tokens: i, output_tokens: 1 });
  await call("session.get");
  await call("session.delete");
  await eventually(() => /session\.delete.*\n/.test(heard));
  const events = heard.trim().split("\n").map(JSON.parse);
  assert.equal(events.length, 301);
  const { host, id, directory } = call.ref;
  assert.deepEqual(events[0], {
    jsonrpc: "2.0",
    method: "event",
    params: { method: "session.usage", host, id, directory, epoch: 0 },
  });
  await once(deaf.resume(), "close");
});

test("watch is live, fits its terminal, outlasts the daemon, and restores the terminal", async (t) => {
  const box = new Sandbox(t, { LANG: "C.UTF-8" });
  const tmux = async (...args) =>
    (await box.run("tmux", ["-S", join(box.root, "tmux"), ...args])).stdout;
  const shows = (pattern) =>
    eventually(async () => pattern.exec(await tmux("capture-pane", "-p"))?.input, `${pattern}`);
  const names = [1, 2, 3, 4].map((number) => `a-long-skill-name-${number}`);
  names.forEach((name) => box.skill(name));
  const script =
    'echo Before.; a=$(stty -g); reprise watch; [ "$a" = "$(stty -g)" ] && echo Restored.; read x';
  await tmux("new-session", "-d", "-x", "80", "-y", "20", "sh", "-c", script);
  box.atClose(() => tmux("kill-server"));
  await shows(/live[^]*No sessions yet/);

  const call = box.session("s1", { host: "evil\x1b[2J", context_window: 1000 });
  for (const name of names) await call("skills.load", { name });
  await call("session.usage", { input_tokens: 410, output_tokens: 0 });
  await shows(/evil.\[2J +project +\[####------\] +41% +just now +a-long-skill.*\.\.\.\n/);
  await tmux("resize-window", "-x", "160");
  await shows(/name-3, a-long-skill-name-4\n/);

  await box.reprise("stop");
  await shows(/waiting for the daemon/);
  await call("session.compacted");
  await shows(/live[^]*LATEST COMPACTIONS\n.*project +restored/);
  await tmux("send-keys", "q");
  await shows(/^Before\.\nRestored\./);
  assert.match((await box.run("reprise", ["watch"])).stderr, /needs a terminal/);
});
