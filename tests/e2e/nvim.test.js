import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathsFrom } from "../../client/js/index.js";
import { eventually, PATIENCE, Sandbox, SOURCE } from "../support/sandbox.js";

// Runs each line of standard input as Lua, from the editor's own loop, and answers with a line.
const DRIVER = `
vim.opt.runtimepath:prepend(vim.env.PLUGIN)
notes = {}
vim.notify = function(message) table.insert(notes, message) end
local partial = ""
vim.fn.stdioopen({ on_stdin = function(channel, lines)
  lines[1] = partial .. lines[1]
  partial = table.remove(lines)
  for _, line in ipairs(lines) do
    local ok, value = pcall(loadstring(vim.json.decode(line)))
    vim.fn.chansend(channel, vim.json.encode({ ok = ok, value = value }) .. "\\n")
  end
end })
`;

/** A headless Neovim with the plugin. An error in any of its callbacks fails the test. */
function editor(box, env = {}, args = []) {
  const driver = box.write("../driver.lua", DRIVER);
  const flags = ["--clean", "--headless", "-n", "--cmd", `luafile ${driver}`];
  const child = spawn("nvim", [...flags, ...args], {
    env: { ...box.env, PLUGIN: join(SOURCE, "client/nvim"), ...env },
    cwd: box.project,
    timeout: 2 * PATIENCE,
    killSignal: "SIGKILL",
  });
  const ended = once(child, "exit");
  box.atClose(() => {
    child.kill("SIGKILL");
    return ended;
  });
  let printed = "";
  child.stderr.on("data", (text) => (printed += text));
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (code) => child.stdin.write(`${JSON.stringify(code)}\n`);

  async function lua(code) {
    send(code);
    const { done, value: line } = await answers.next();
    assert.ok(!done, `Neovim ended: ${printed}`);
    assert.doesNotMatch(printed, /Error|E\d+:/);
    const { ok, value } = JSON.parse(line);
    assert.ok(ok, value);
    return value;
  }
  const run = (command) => lua(`vim.cmd([==[${command}]==])`);
  const status = () => lua(`return require("reprise").statusline()`);
  const note = () => eventually(() => lua("return table.remove(notes, 1)"));
  return {
    lua,
    run,
    status,
    note,
    shows: (line) => eventually(async () => (await status()) === line, `status line "${line}"`),
    ask: (command) => run(command).then(note),
    async previews(part) {
      await run("Reprise");
      return eventually(async () => {
        const text = await lua(`return table.concat(vim.fn.getline(1, "$"), "\\n")`);
        return text.includes(part) && text;
      }, `a preview with "${part}"`);
    },
    quit() {
      send(`vim.cmd("qall!")`);
      return ended;
    },
  };
}

/** A session whose context is `percent` full. */
async function filled(box, percent, id = "s1", fields = {}) {
  const session = box.session(id, { context_window: 100_000, ...fields });
  await session("session.usage", { input_tokens: percent * 1000, output_tokens: 0 });
  return session;
}

const pinsOf = async (box) => (await box.client.call("pins.list", { directory: box.project })).pins;

test("the status line follows the project's latest top-level session", async (t) => {
  const box = new Sandbox(t);
  for (const name of "abcde") box.skill(name);
  const session = await filled(box, 42);
  await filled(box, 7, "child", { parent: "s1" });
  await filled(box, 8, "elsewhere", { directory: box.home });
  const nvim = editor(box);
  assert.equal(await nvim.status(), "");
  await nvim.shows("ctx 42%%");

  await session("skills.load", { name: "a" });
  await nvim.shows("ctx 42%% a");
  await session("session.compacted", { key: "c1" });
  await nvim.shows("ctx ? a");
  for (const name of "bcde") await session("skills.load", { name });
  await nvim.shows("ctx ? a, b, c +2");
  await session("session.delete");
  await nvim.shows("");
});

test("the status line follows :cd", async (t) => {
  const box = new Sandbox(t);
  box.write("src/a.txt", "");
  box.write("../other/.git/HEAD", "");
  await filled(box, 10);
  await filled(box, 20, "s2", { directory: join(box.home, "other") });
  const nvim = editor(box);
  await nvim.shows("ctx 10%%");
  await nvim.run("cd ../other");
  await nvim.shows("ctx 20%%");
  await nvim.run("cd ..");
  await nvim.shows("");
  await nvim.run("lcd project/src");
  await nvim.shows("ctx 10%%");
});

test("the status line starts no daemon, and follows one that comes and goes", async (t) => {
  const box = new Sandbox(t);
  box.write("../bin/reprised", `#!/bin/sh\n: > "$HOME/started"\n`, 0o755);
  const nvim = editor(box, { PATH: `${box.home}/bin:${box.env.PATH}` });
  assert.equal(await nvim.status(), "");
  await filled(box, 10);
  await nvim.shows("ctx 10%%");
  await box.killDaemon();
  await nvim.shows("");
  await filled(box, 20);
  await nvim.shows("ctx 20%%");
  await filled(box, 30);
  await nvim.shows("ctx 30%%");
  assert.ok(!existsSync(join(box.home, "started")));
});

test("a name cannot put items or control characters into the status line", async (t) => {
  const box = new Sandbox(t);
  await filled(box, 5);
  const nvim = editor(box);
  // Slipped into the answer, so that the test holds whatever names the daemon accepts.
  await nvim.lua(String.raw`
    local project = require("reprise.project")
    local ask = project.latest_session
    project.latest_session = function(options, done)
      ask(options, function(problem, session)
        session.loaded_skills = { "%{1+1}\27\n\0\194\155\té" }
        done(problem, session)
      end)
    end`);
  await eventually(nvim.status);
  const item = "%{%v:lua.require'reprise'.statusline()%}";
  const drawn = await nvim.lua(`return vim.api.nvim_eval_statusline("${item}", {}).str`);
  assert.equal(drawn, `ctx 5% %{1+1}${"\uFFFD".repeat(4)} é`);
});

test(":Reprise shows the next replay and what is left out, in one scratch buffer", async (t) => {
  const box = new Sandbox(t);
  const body = box.skill("alpha", { body: "Größe 日本語\n\tindented\nbell\x07\nvim: set sw=13:" });
  box.skill("huge", { size: 400_000 });
  box.skill("beta");
  const session = await filled(box, 10);
  await session("skills.load", { name: "huge" });
  await session("skills.load", { name: "alpha" });
  const nvim = editor(box);
  const text = await nvim.previews("## skill alpha");
  assert.match(text, /^# Next replay of s1 \(test\): \d+ tokens\n\n## Left out\n/);
  assert.match(text, /^- skill huge: budget/m);
  assert.ok(text.includes(body.replace("\x07", "\uFFFD")));
  const options = "return { vim.bo.buftype, vim.bo.modifiable, vim.bo.modeline }";
  assert.deepEqual(await nvim.lua(options), ["nofile", false, false]);

  await session("skills.load", { name: "beta" });
  await nvim.run("wincmd p");
  await nvim.previews("## skill beta");
  assert.equal(await nvim.lua(`return vim.fn.winnr("$")`), 2);
  await nvim.run("close");
  await nvim.previews("## skill beta");
  await nvim.run("bdelete");
  await nvim.previews("## skill beta");
});

test(":Reprise shows a replay that takes many reads", async (t) => {
  const box = new Sandbox(t);
  box.settings("[replay]\nbudget_tokens = 100000\n");
  const body = box.skill("long", { size: 200_000 });
  const session = await filled(box, 1, "s1", { context_window: 10_000_000 });
  await session("skills.load", { name: "long" });
  assert.ok((await editor(box).previews("# Next replay")).includes(body));
});

test(":ReprisePin pins the selected lines for the project", async (t) => {
  const box = new Sandbox(t);
  const file = box.write("rules.txt", 'Skip.\nNever "push".\n\t日本語 100%\nRun the tests.\n\n');
  const nvim = editor(box, {}, [file]);
  await nvim.run(String.raw`execute "normal! 2GVj\<Esc>"`);
  assert.match(await nvim.ask("'<,'>ReprisePin git"), /^Reprise: pinned git \(\d+ tokens\)$/);
  await nvim.run("4");
  assert.match(await nvim.ask("ReprisePin"), /^Reprise: pinned \S+/);
  assert.match(await nvim.ask("5ReprisePin"), /blank/);
  const pins = await pinsOf(box);
  assert.deepEqual(pins.map(({ text }) => text).sort(), [
    'Never "push".\n\t日本語 100%',
    "Run the tests.",
  ]);
  for (const { scope, author } of pins) assert.deepEqual([scope, author], ["project", "user"]);
});

test(":ReprisePin passes on the daemon's refusal", async (t) => {
  const box = new Sandbox(t);
  const text = "A long rule.\n".repeat(30_000).trim();
  const refusal = await box.client
    .call("pins.set", { directory: box.project, name: "big", text })
    .catch((error) => error);
  assert.equal(refusal.code, -32003);
  const nvim = editor(box, {}, [box.write("big.txt", text)]);
  assert.equal(await nvim.ask("%ReprisePin big"), `Reprise: ${refusal.message}`);
  assert.deepEqual(await pinsOf(box), []);
});

test("a command starts a daemon that outlives the editor", async (t) => {
  const box = new Sandbox(t);
  const nvim = editor(box);
  await nvim.status();
  assert.match(await nvim.ask("Reprise"), /no session yet/);
  const pid = box.daemonPid;
  assert.deepEqual(await nvim.quit(), [0, null]);
  assert.equal((await box.client.call("daemon.info")).pid, pid);
});

test("a command says why there is no daemon", async (t) => {
  const box = new Sandbox(t);
  assert.match(await editor(box, { REPRISE_AUTOSTART: "0" }).ask("Reprise"), /REPRISE_AUTOSTART/);
  const nvim = editor(box);
  await nvim.run(`let $PATH = "${box.home}/bin"`);
  assert.match(await nvim.ask("Reprise"), /cannot start `reprised`/);
  box.write("../bin/reprised", "#!/bin/sh\nexit 1\n", 0o755);
  assert.match(await nvim.ask("Reprise"), /did not start/);
  await nvim.run(`let $REPRISE_SOCKET = "${box.root}/${"x".repeat(108)}"`);
  assert.match(await nvim.ask("Reprise"), /too long/);
  assert.equal(box.daemonPid, undefined);
});

test("a frozen daemon does not hold up the editor", async (t) => {
  const box = new Sandbox(t);
  await filled(box, 10);
  const nvim = editor(box);
  await nvim.shows("ctx 10%%");
  process.kill(box.daemonPid, "SIGSTOP");
  // Had the command waited, its complaint would be there when it returned.
  assert.equal(await nvim.lua(`vim.cmd("Reprise") return #notes`), 0);
  await nvim.run("cd ..|cd project");
  assert.match(await nvim.note(), /did not answer in time/);
  await nvim.shows("");

  const leaving = editor(box);
  await leaving.status();
  await leaving.run("Reprise");
  assert.deepEqual(await leaving.quit(), [0, null]);

  process.kill(box.daemonPid, "SIGCONT");
  await nvim.shows("ctx 10%%");
});

test("quitting while a connection is being made is clean", async (t) => {
  const box = new Sandbox(t);
  await filled(box, 10);
  // Opening a FIFO keeps libuv's one worker busy, so that the plugin's stat ends during the exit.
  await box.run("mkfifo", ["fifo"]);
  const nvim = editor(box, { UV_THREADPOOL_SIZE: "1" });
  await nvim.lua(`vim.loop.fs_open("fifo", "r", 0, function() end)`);
  await nvim.run("Reprise");
  await nvim.run(`autocmd VimLeave * call writefile([], "left", "S")`);
  const pid = await nvim.lua("return vim.fn.getpid()");
  const ended = nvim.quit();
  // After its last event, Neovim has nothing to wait for but that worker.
  const isWaiting = () => /\) S /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  await eventually(() => existsSync(join(box.project, "left")) && isWaiting());
  await box.run("sh", ["-c", ": > fifo"]);
  assert.deepEqual(await ended, [0, null]);
});

test("the socket is found by the rules of the other clients", async (t) => {
  const box = new Sandbox(t);
  const cases = [
    {},
    { XDG_RUNTIME_DIR: "relative" },
    { XDG_RUNTIME_DIR: "", REPRISE_SOCKET: "" },
    { REPRISE_SOCKET: join(box.root, "own.sock") },
  ];
  for (const env of cases) {
    const found = await editor(box, env).lua(`return require("reprise.paths").socket()`);
    assert.equal(found, pathsFrom({ ...box.env, ...env }).socket);
  }
  // Only the lock file leads to this daemon.
  await filled(box, 10);
  await editor(box, { XDG_RUNTIME_DIR: join(box.root, "other") }).shows("ctx 10%%");
});

test("another user's socket is refused", { skip: process.geteuid() !== 0 }, async (t) => {
  const box = new Sandbox(t);
  await filled(box, 10);
  chownSync(box.paths.socket, 12345, 12345);
  const nvim = editor(box, {}, [box.write("rules.txt", "Private.\n")]);
  assert.match(await nvim.ask("ReprisePin"), /belongs to another user/);
  chownSync(box.paths.socket, 0, 0);
  assert.deepEqual(await pinsOf(box), []);
});
