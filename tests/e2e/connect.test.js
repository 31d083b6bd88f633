import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { namespaceOf, noNamespace } from "../support/namespace.js";
import { answering } from "../support/past.js";
import { count, eventually, Sandbox } from "../support/sandbox.js";

const FILES = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  "gemini-cli": ".gemini/settings.json",
};
const MINE = '{"hooks": [{"type": "command", "command": "beep"}]}';
const ORIGINALS = [
  undefined,
  "",
  "{}",
  '{"z":1.50,"hooks":{},"a":"\\u00e9"}',
  `\ufeff{\r\n\t"hooks": {\r\n\t\t"Stop": [${MINE}], "SessionStart": []\r\n\t}\r\n}\r\n`,
  '// Mine.\n{\n    "a": "// no comment", /* b */\n    "z": [] // Last.\n}',
];
const read = (file) => fs.readFileSync(file, "utf8");

for (const [host, name] of Object.entries(FILES)) {
  test(`field report 22: ${host} is as it was after connecting twice and disconnecting`, async (t) => {
    for (const original of ORIGINALS) {
      const box = new Sandbox(t);
      const file = join(box.home, name);
      if (original !== undefined) box.write(file, original, 0o640);
      await box.reprise("connect", host);
      const connected = read(file);
      assert.ok(connected.includes(`/reprise-hook ${host}`));
      assert.match(await box.reprise("connect", host), /already connected/);
      if (original) {
        const inOrder = [...original].map(
          (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`,
        );
        assert.match(connected, new RegExp(inOrder.join("[^]*?")), "it only adds");
        assert.equal(read(`${file}.before-reprise`), original);
      }
      await box.reprise("disconnect", host);
      assert.equal(fs.readdirSync(dirname(file)).length, original === undefined ? 0 : 1);
      if (original !== undefined)
        assert.deepEqual([read(file), fs.statSync(file).mode & 0o777], [original, 0o640]);
    }
  });
}

test("later changes, symlinks and each host's variable are honoured", async (t) => {
  const box = new Sandbox(t);
  Object.assign(box.env, {
    CLAUDE_CONFIG_DIR: box.root,
    CODEX_HOME: box.root,
    GEMINI_CLI_HOME: box.root,
  });
  const target = box.write("dotfiles/claude.json", '{\n  "a": 1\n}\n');
  fs.symlinkSync(target, join(box.root, "settings.json"));
  assert.match(await box.reprise("connect", ...Object.keys(FILES)), /run \/hooks, and approve/);
  for (const name of ["hooks.json", ".gemini/settings.json"])
    assert.ok(fs.existsSync(join(box.root, name)));
  assert.doesNotMatch(read(join(box.root, "config.toml")), /hooks/, "it must not approve its own");

  const settings = JSON.parse(read(target));
  settings.hooks.Stop[0].hooks.push(...JSON.parse(MINE).hooks);
  box.write(target, JSON.stringify({ ...settings, b: 2 }, null, 2));
  await box.reprise("disconnect");
  assert.equal(
    read(target),
    JSON.stringify({ a: 1, hooks: { Stop: [JSON.parse(MINE)] }, b: 2 }, null, 2),
  );
  assert.ok(fs.lstatSync(join(box.root, "settings.json")).isSymbolicLink());
});

test("a file that cannot be parsed is refused by its line, and no host is changed", async (t) => {
  const box = new Sandbox(t);
  for (const text of ['{\n"a": 1\n"b": 2}', '{\n"a": 1,\n"hooks": []}']) {
    const file = box.write("../.gemini/settings.json", text);
    assert.match(
      (await box.run("reprise", ["connect", "codex", "gemini-cli"])).stderr,
      /settings\.json:3: /,
    );
    assert.deepEqual([read(file), fs.existsSync(join(box.home, ".codex"))], [text, false]);
  }
});

test("with no host named, it finds those installed, names their files and asks", async (t) => {
  const box = new Sandbox(t);
  box.env.PATH = `${box.env.PATH.split(":")[0]}:${box.project}`;
  box.write("codex", "", 0o755);
  const file = box.write("../.claude/settings.json", "{}");
  for (const [args, input] of [
    [["--dry-run"], "y\n"],
    [[], "n\n"],
    [[], ""],
  ]) {
    const { stdout } = await box.run("reprise", ["connect", ...args], { input });
    assert.match(stdout, /Claude Code: change ~\/\.claude[^]*Codex: create/);
    assert.equal(stdout.includes('+ "PreCompact"'), args.includes("--dry-run"));
    assert.deepEqual([count(stdout, "Gemini"), read(file)], [0, "{}"]);
  }
  assert.equal(
    count((await box.run("reprise", ["connect"], { input: "y\n" })).stdout, "Connected"),
    2,
  );
  await box.reprise("disconnect");
  assert.equal(count(await box.reprise("connect", "--yes"), "Connected"), 2);
});

test("doctor passes a sound set-up, and gives each problem a remedy", async (t) => {
  const box = new Sandbox(t);
  box.skill("alpha");
  await box.reprise("connect", "claude-code", "opencode");
  assert.match(
    await box.reprise("doctor"),
    /ok +claude-code +connected.*\nnote +claude-code +never heard/,
  );

  box.write(".agents/skills/broken/SKILL.md", "# No header");
  box.settings("nonsense = 1");
  await box.reprise("connect", "lectic");
  const file = join(box.home, FILES["claude-code"]);
  box.write(file, `// Mine.\n${read(file)}`);
  const { code, stdout } = await box.run("reprise", ["doctor", "--json"]);
  const problems = JSON.parse(stdout).findings.filter(({ verdict }) => verdict === "problem");
  assert.deepEqual(
    [code, ...problems.map(({ subject }) => subject)],
    [1, "settings", "skills", "claude-code", "summarizer"],
  );
  assert.ok(problems.every(({ remedy }) => remedy));
});

test("an unknown host changes nothing", async (t) => {
  const box = new Sandbox(t);
  const { code, stderr } = await box.run("reprise", ["connect", "opencode", "emacs"]);
  assert.equal(code, 2);
  assert.match(stderr, /unknown host "emacs"; the hosts are: .*opencode/);
  assert.ok(!fs.existsSync(join(box.home, ".config")));
});

test("field report 52: a hook of the user's stays, however much it looks like Reprise's", async (t) => {
  const box = new Sandbox(t);
  const commands = [
    "~/bin/reprise-hook-log.sh || true",
    "/opt/reprise-hook/run claude-code 2>/dev/null || true",
    "tee -a log | /usr/bin/reprise-hook claude-code 2>/dev/null || true",
    "/usr/bin/reprise-hook claude-code 2>>log || true",
  ];
  const original = JSON.stringify({
    hooks: { Stop: commands.map((command) => ({ hooks: [{ command }] })) },
  });
  const file = box.write(join(box.home, FILES["claude-code"]), original);
  await box.reprise("connect", "claude-code");
  for (const command of commands) assert.ok(read(file).includes(command), command);
  await box.reprise("disconnect", "claude-code");
  assert.equal(read(file), original);
});

test("field report 52: an edit while connect asks is kept", async (t) => {
  const box = new Sandbox(t);
  const file = box.write(join(box.home, FILES["claude-code"]), "{}");
  const child = spawn("reprise", ["connect"], { env: box.env, cwd: box.project });
  let output = "";
  child.stdout.on("data", (text) => (output += text));
  await eventually(() => output.includes("[y/N]"));
  box.write(file, '{"theme": "dark"}');
  child.stdin.end("y\n");
  await once(child, "close");
  assert.match(output, /has changed meanwhile, and that is kept/);
  assert.deepEqual(Object.keys(JSON.parse(read(file))), ["theme", "hooks"]);
  assert.equal(read(`${file}.before-reprise`), '{"theme": "dark"}');
});

test("a file in which the user has altered Reprise's entries is kept before they go", async (t) => {
  for (const command of ["connect", "disconnect"]) {
    const box = new Sandbox(t);
    const file = join(box.home, FILES["claude-code"]);
    await box.reprise("connect", "claude-code");
    const altered = read(file).replace(/"timeout": ?10/, '"timeout": 99');
    box.write(file, altered);
    assert.match(await box.reprise(command, "claude-code"), /The file as it was is in/);
    assert.equal(read(`${file}.before-last-change`), altered);
  }
});

const MCP_FILES = {
  "claude-code": [".claude.json", '{\n  "mcpServers": {\n    "db": {"command": "db"}\n  }\n}'],
  codex: [
    ".codex/config.toml",
    '\uFEFF# Mine\r\nmodel = "m"\r\n[mcp_servers.db]\r\ncommand = "db"',
  ],
  copilot: [".copilot/mcp-config.json", '{"mcpServers": {"db": {"command": "db"}}}'],
  "gemini-cli": [".gemini/settings.json", '{\n  // Mine\n  "a": 1\n}\n'],
};

for (const [host, [name, original]] of Object.entries(MCP_FILES)) {
  test(`${host} gets the MCP server once, unless told not to, and loses it again`, async (t) => {
    const box = new Sandbox(t);
    const file = box.write(join(box.home, name), original);
    await box.reprise("connect", host, "--no-mcp");
    assert.doesNotMatch(read(file), /mcp --host/);
    assert.match(await box.reprise("connect", host), /recall[^]*stores your messages/);
    const connected = read(file);
    assert.ok(connected.includes(`reprise mcp --host ${host};`));
    await box.reprise("connect", host);
    assert.equal(read(file), connected);
    await box.reprise("disconnect", host);
    assert.equal(read(file), original);
    assert.ok(!fs.existsSync(`${file}.before-reprise`));
  });
}

test("the user's own entry for the MCP server stays, and so does what Codex adds", async (t) => {
  const box = new Sandbox(t);
  const own = '{"mcpServers": {"memory": {"command": "reprise", "args": ["mcp"]}}}';
  const claude = box.write("../.claude.json", own);
  const codex = box.write("../.codex/config.toml", 'model = "m"\n');
  await box.reprise("connect", "claude-code", "codex");
  assert.equal(read(claude), own);
  const approval = '\n[hooks.state."x"]\ntrusted_hash = "y"\n';
  fs.appendFileSync(
    codex,
    `\n[mcp_servers.reprise.tools.pin]\napproval_mode = "auto"\n${approval}`,
  );
  await box.reprise("disconnect");
  assert.deepEqual([read(claude), read(codex)], [own, `model = "m"\n${approval}`]);

  box.write(codex, "mcp_servers = {}\n");
  const { code, stderr } = await box.run("reprise", ["connect", "codex"]);
  assert.deepEqual([code, read(codex)], [1, "mcp_servers = {}\n"]);
  assert.match(stderr, /config\.toml.*--no-mcp/);
});

test("a broken file of MCP servers keeps no hook from being added or removed", async (t) => {
  const box = new Sandbox(t);
  box.write("../.claude.json", "{ broken");
  const warning = /Could not look for Reprise's MCP server: .*\.claude\.json:1/;
  assert.match(await box.reprise("connect", "claude-code", "--no-mcp"), warning);
  assert.match(await box.reprise("disconnect", "claude-code"), /Disconnected Claude Code/);
  assert.ok(!fs.existsSync(join(box.home, ".claude/settings.json")));
});

test("doctor tells of a missing MCP server", async (t) => {
  const box = new Sandbox(t);
  await box.reprise("connect", "claude-code", "--no-mcp");
  assert.match(await box.reprise("doctor"), /may lack\s+recall/);
  await box.reprise("connect", "claude-code");
  assert.doesNotMatch(await box.reprise("doctor"), /recall/);
});

const skip = noNamespace;

test("field report 86: a file that is mounted by itself is edited", { skip }, async (t) => {
  const box = new Sandbox(t);
  const inside = await namespaceOf(box);
  const original = '{"numStartups": 3}\n';
  const outer = box.write("../../outer.json", original);
  await inside.shell('mount --bind "$1" "$2"', outer, box.write("../.claude.json", ""));
  assert.match(await inside.shell("reprise connect claude-code"), /Connected[^]*MCP server/);
  assert.deepEqual(Object.keys(JSON.parse(read(outer)).mcpServers), ["reprise"]);
  await inside.shell("reprise disconnect claude-code");
  assert.equal(read(outer), original);
  assert.doesNotMatch(fs.readdirSync(box.home).join(), /before-/);
});

test("field report 86: a mounted file that connect made is emptied", { skip }, async (t) => {
  const box = new Sandbox(t);
  const inside = await namespaceOf(box);
  const file = join(box.home, ".claude.json");
  await box.reprise("connect", "claude-code");
  await inside.shell('mount --bind "$1" "$1"; reprise disconnect claude-code', file);
  assert.deepEqual(JSON.parse(read(file)), {});
});

test("field report 86: if a later file cannot be written, none changes", { skip }, async (t) => {
  const box = new Sandbox(t);
  const inside = await namespaceOf(box);
  const settings = box.write("../.claude/settings.json", '{"model": "opus"}\n');
  const full = join(box.root, "full");
  fs.symlinkSync(join(full, "file.json"), join(box.home, ".claude.json"));
  await inside.shell('mkdir "$1"; mount -t tmpfs -o nr_inodes=1 none "$1"', full);
  const { code, stdout, stderr } = await inside.run("reprise", "connect", "claude-code");
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /No space left/);
  assert.equal(read(settings), '{"model": "opus"}\n');
  assert.deepEqual(fs.readdirSync(dirname(settings)), ["settings.json"]);
});

test("recall is allowed only if the user says so, and disconnect undoes that", async (t) => {
  const allows = '{"permissions": {"allow": ["Read"], "deny": []}}';
  const hasRule = '{"permissions": {"allow": ["mcp__reprise__recall"]}}';
  for (const original of [...ORIGINALS, '{"permissions": {"allow": []}}', allows, hasRule]) {
    const box = new Sandbox(t);
    const file = join(box.home, FILES["claude-code"]);
    if (original !== undefined) box.write(file, original);
    const said = await box.reprise("connect", "claude-code", "--yes");
    assert.equal(/--allow-recall/.test(said), original !== hasRule);
    assert.equal(read(file).includes("mcp__reprise__recall"), original === hasRule);
    await box.reprise("connect", "claude-code", "gemini-cli", "--allow-recall");
    await box.reprise("connect", "claude-code");
    assert.equal(count(read(file), "mcp__reprise__recall"), 1);
    await box.reprise("disconnect");
    await box.reprise("disconnect");
    assert.equal(fs.existsSync(file) ? read(file) : undefined, original);
    assert.ok(!fs.existsSync(join(box.home, ".gemini/policies/reprise.toml")));
  }
  const box = new Sandbox(t);
  await answering(box, ["connect", "claude-code"], /Allow it for good/, "y\ny");
  assert.match(read(join(box.home, FILES["claude-code"])), /mcp__reprise__recall/);
});

test("the first screens say what is stored, what is connected and what comes next", async (t) => {
  const box = new Sandbox(t);
  for (const folder of [".claude", ".codex"]) box.write(`../${folder}/x`, "");
  const { stdout } = await box.run("reprise", ["connect"], { input: "y\n" });
  assert.match(stdout, /Reprise stores[^]*Make these changes[^]*Connected[^]*`reprise audit`.*\n$/);
  const status = await box.reprise();
  assert.match(
    status,
    /Connected: Claude Code, Codex\.\nCodex: .*\/hooks[^]*Start your agent anew/,
  );
  assert.doesNotMatch(status, /Run `reprise connect`/);
  assert.doesNotMatch((await box.run("reprise", ["doctor"])).stdout, /lectic|gemini/i);
});

test("a settings file that is refused gets the cause", async (t) => {
  for (const [text, cause] of [
    ['{\n"a": 1,\n}', /:3: .*a comma stands before the closing bracket/],
    ['{"a": 1', /ends before all its brackets/],
    ['{"a": yes}', /at `yes}`/],
    ['{"hooks": 3}', /expected an object for "hooks"/],
  ]) {
    const box = new Sandbox(t);
    box.write(join(box.home, FILES["claude-code"]), text);
    assert.match((await box.run("reprise", ["connect", "claude-code"])).stderr, cause);
  }
});
