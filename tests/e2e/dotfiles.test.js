// Settings that are synced between machines, and settings that are read-only.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { BIN, Sandbox } from "../support/sandbox.js";

const FILES = {
  "claude-code": [".claude/settings.json", ".claude.json"],
  codex: [".codex/hooks.json", ".codex/config.toml"],
  copilot: [".copilot/hooks/reprise.json", ".copilot/mcp-config.json"],
  "gemini-cli": [".gemini/settings.json"],
  lectic: [".config/lectic/lectic.yaml"],
  opencode: [".config/opencode/plugins/reprise.js"],
  pi: [".pi/agent/extensions/reprise.js"],
};
const ALL = Object.values(FILES).flat();

/** A machine with the programs in `folder` of its home, which is not on PATH. */
function machine(t, folder) {
  const box = new Sandbox(t, { PATH: "/usr/bin:/bin" });
  box.read = (file) => fs.readFileSync(join(box.home, file), "utf8");
  if (!folder) return box;
  box.bin = join(box.home, folder);
  for (const name of ["reprise", "reprised", "reprise-hook"])
    fs.cpSync(join(BIN, name), join(box.bin, name));
  box.reprise = async (...args) => (await box.run(join(box.bin, "reprise"), args)).stdout;
  return box;
}

async function syncedTo(t, box) {
  const source = machine(t, "my tools/bin");
  await source.reprise("connect", "--statusline", ...Object.keys(FILES));
  for (const file of ALL) {
    assert.ok(!source.read(file).includes(source.home), file);
    box.write(join(box.home, file), source.read(file));
  }
  return source;
}

/** What Claude Code's hook, status line and MCP server print, and then Copilot's hook. */
async function runEntries(box) {
  const { hooks, statusLine } = JSON.parse(box.read(".claude/settings.json"));
  const server = JSON.parse(box.read(".claude.json")).mcpServers.reprise;
  box.skill("lint");
  const event = { session_id: "s1", cwd: box.project, hook_event_name: "UserPromptSubmit" };
  const input = JSON.stringify({ ...event, context_window: { used_percentage: 5 } });
  const [{ bash }] = JSON.parse(box.read(FILES.copilot[0])).hooks.userPromptTransformed;
  const prompt = { sessionId: "s2", cwd: box.project, timestamp: 1, transformedPrompt: "Go" };
  box.skill("audit", { root: ".opencode/skills" });
  const runs = [
    await box.run("sh", ["-c", hooks.UserPromptSubmit[0].hooks[0].command], { input }),
    await box.run("sh", ["-c", statusLine.command], { input }),
    await box.run(server.command, server.args, {
      input:
        '{"method":"notifications/initialized"}\n{"jsonrpc":"2.0","id":7,"method":"tools/list"}\n',
    }),
    await box.run("bash", ["-c", bash], { input: JSON.stringify(prompt) }),
  ];
  for (const { code, stderr } of runs) assert.deepEqual([code, stderr], [0, ""]);
  const { id, result } = JSON.parse(runs[2].stdout.trim().split("\n").at(-1));
  assert.equal(id, 7);
  return [runs[0].stdout, runs[1].stdout, result.tools, runs[3].stdout];
}

/** The tools that OpenCode's plugin offers, once it has tried to reach the daemon. */
async function pluginTools(box) {
  const plugin = box.write("../plugin.mjs", box.read(FILES.opencode[0]));
  const script = `const { ReprisePlugin } = await import(${JSON.stringify(plugin)});
    const { tool } = await ReprisePlugin({ directory: process.cwd() });
    console.log(JSON.stringify(Object.keys(tool ?? {})));`;
  const { stdout, stderr } = await box.run(process.execPath, ["--input-type=module", "-e", script]);
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

for (const [folder, isOnPath] of [
  ["my tools/bin", false],
  [".nvm/v22/bin", true],
]) {
  test(`they work in another home with the programs in ~/${folder}`, async (t) => {
    const box = machine(t, folder);
    if (isOnPath) box.env.PATH += `:${box.bin}`;
    const source = await syncedTo(t, box);
    assert.ok((await pluginTools(box)).includes("recall"));
    assert.ok(box.daemonPid);
    const [hook, status, tools, copilotHook] = await runEntries(box);
    assert.match(hook, /lint/);
    assert.match(copilotHook, /audit/);
    assert.equal(status, "5% full\n");
    assert.ok(tools.some(({ name }) => name === "recall"));
    await box.reprise("connect", ...Object.keys(FILES));
    assert.deepEqual(ALL.map(box.read), ALL.map(source.read));
    assert.match(
      await box.reprise("doctor"),
      /ok +claude-code +connected[^]*ok +copilot +connected/,
    );
  });
}

test("they are silent where Reprise is not installed", async (t) => {
  const box = machine(t);
  await syncedTo(t, box);
  assert.deepEqual(await runEntries(box), ["", "", [], ""]);
  assert.deepEqual(await pluginTools(box), []);
  assert.deepEqual(box.spooled(), []);
});

test("hooks with a whole path become portable, but for those that Codex has approved", async (t) => {
  const box = machine(t, ".local/bin");
  await box.reprise("connect", "claude-code", "codex");
  const [claude, codex] = [".claude/settings.json", ".codex/hooks.json"].map((file) => {
    const portable = box.read(file);
    const whole = portable.replaceAll('PATH=\\"$HOME/.local/bin:$PATH\\" ', `${box.bin}/`);
    assert.notEqual(whole, portable);
    box.write(join(box.home, file), whole);
    return { file, portable, whole };
  });
  await box.reprise("connect", "claude-code", "codex");
  assert.equal(box.read(claude.file), claude.portable);
  assert.equal(box.read(codex.file), codex.whole);
});

for (const [host, [name]] of Object.entries(FILES)) {
  test(`${host}: a read-only file is left alone, and its lines can be pasted`, async (t) => {
    const box = new Sandbox(t);
    await box.reprise("connect", host, "--no-mcp");
    const file = join(box.home, name);
    const connected = fs.readFileSync(file, "utf8");
    const before = name.endsWith(".js") ? `${connected.split("\n")[0]}\n` : "\n";
    fs.rmSync(file);
    fs.symlinkSync(box.write("../store/file", before, 0o444), file);
    const listing = () => fs.readdirSync(box.root, { recursive: true }).sort();
    const files = listing();

    const { code, stdout } = await box.run("reprise", ["connect", host]);
    assert.equal(code, 1);
    assert.match(stdout, new RegExp(`is read-only[^]*reprise connect ${host} --dry-run`));
    assert.deepEqual([listing(), fs.readFileSync(file, "utf8")], [files, before]);
    const shown = await box.reprise("connect", host, "--dry-run", "--no-mcp");
    assert.equal(/Add this to it:\n([^]*)Nothing was changed/.exec(shown)[1], connected);
  });
}
