// The ways in which instructions reach Gemini CLI's model.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as common from "../matrix/common-ways.js";
import { marksIn } from "../matrix/oracle.js";
import { catalogOf, offered } from "../requests.js";
import { OLDER_MODEL, WRITE_TODOS } from "./driver.js";
import * as shared from "./shared-ways.js";
import { SECRET, writeRedactingHook } from "./user-hook.js";

const writeCommand = (cell, name, prompt, root = ".gemini") =>
  cell.box.write(`${root}/commands/${name}.toml`, `prompt = ${JSON.stringify(prompt)}\n`);

/** Writes an extension's manifest, and returns its folder. */
function writeExtension({ agent, box }, name) {
  const folder = join(agent.configFolder, "extensions", name);
  box.write(join(folder, "gemini-extension.json"), JSON.stringify({ name, version: "1.0.0" }));
  return folder;
}

/** Loads a skill in the first way that its entry names, or else that the list's head names. */
async function loadAsOffered({ agent }, name) {
  const request =
    agent.model.requests.findLast(({ kind }) => kind === "turn") ?? (await agent.say())[0];
  const catalog = catalogOf(request);
  const entry = catalog.split("\n").find((line) => line.startsWith(`- ${name}`));
  if (!entry) return;
  const file = /\/[^\s`]+\.md/.exec(entry)?.[0];
  const [way] = /\w*use_skill|\bcat\b|\bread/i.exec(`${entry}\n${catalog.split("\n- ")[0]}`) ?? [];
  if (way?.endsWith("use_skill")) {
    const tools = request.tools[0].functionDeclarations.map((it) => it.name);
    const tool = tools.find((it) => it.endsWith(way)) ?? way;
    return agent.say([{ tool, args: { skill: name } }]);
  }
  return agent.say([way === "cat" ? agent.shell(`cat ${file}`) : agent.read(file)]);
}

/** A skill that Gemini CLI does not find, which Reprise offers. */
const offeredSkill = (title, row, name, setUp) => ({
  title,
  row,
  needsReprise: true,
  setUp: (cell) => void setUp(cell, name),
  load: (cell) => loadAsOffered(cell, name),
});

/**
 * So much output follows `step` that Gemini CLI shortens its result and marks it with `trace`. No
 * hook can remove the lines that it leaves. It masks some results and collapses others, and the
 * `lines` of each of the `reads` decide which comes first.
 */
const shortened = (title, name, step, { reads, lines, trace }) => ({
  title,
  row: 32,
  reportedIn: "live",
  setUp: (cell) => cell.skill(name, { size: 3000 }),
  load: ({ agent }) => agent.say([step(agent)]),
  async compact({ agent }) {
    const requests = await agent.say(agent.longReads(reads, lines));
    const isShortened = (part) => {
      const output = part.functionResponse?.response.output ?? "";
      return output.includes(trace) && marksIn(output, name).length > 0;
    };
    const at = requests.findIndex((it) => it.messages.some(({ parts }) => parts.some(isShortened)));
    assert.ok(at > 0, "the host did not shorten the skill");
    return { before: requests[at - 1], after: requests[at] };
  },
  except: { [name]: "doubledByHost" },
});

export default [
  common.plainSkill,
  {
    title: "A skill of an installed plugin",
    row: 23,
    setUp: (cell) => cell.skill("lint", { root: join(writeExtension(cell, "kit"), "skills") }),
    load: ({ agent }) => agent.say([agent.loadSkill("lint")]),
  },
  {
    title: "A slash command",
    row: 23,
    setUp: (cell) => writeCommand(cell, "git/tidy", cell.text("tidy")),
    load: ({ agent }) => agent.invoke("git:tidy"),
  },
  {
    title: "A slash command with a namesake in another host",
    row: 24,
    setUp(cell) {
      writeCommand(cell, "ship", cell.text("ship"));
      cell.skill("ship", { root: join(cell.box.home, ".claude/skills"), text: "other-ship" });
    },
    load: ({ agent }) => agent.invoke("ship"),
    seen: { "other-ship": "never" },
  },
  {
    title: "A namesake in the profile that started the daemon",
    row: 25,
    reportedIn: "live",
    async setUp(cell) {
      const { agent, box, connect } = cell;
      const write = (text) => {
        const root = join(agent.configFolder, "skills");
        cell.skill("deploy", { root, text });
        box.skill(`only-${text}`, { root });
      };
      write("other-deploy");
      if (connect) await box.client.call("daemon.info");
      box.env.GEMINI_CLI_HOME = join(box.home, "work");
      agent.configFolder = join(box.env.GEMINI_CLI_HOME, ".gemini");
      write("deploy");
    },
    load: ({ agent }) => agent.say([agent.loadSkill("deploy")]),
    seen: { "other-deploy": "never" },
    check: ({ after }) => assert.deepEqual(offered(after, ["only-other-deploy"]), []),
  },
  {
    title: "A command with arguments, output and a file filled in",
    row: 26,
    setUp(cell) {
      const text = cell.text("fix-issue", { words: ["mend issue {{args}}", "on the-branch"] });
      // The host adds a remark to a command's output, so the command prints a whole line.
      const prompt = text.replace(/^(.*)the-branch(.*)$/m, "!{printf %s '$1' the-branch '$2'}");
      cell.box.write("style.txt", cell.text("included"));
      writeCommand(cell, "fix-issue", `${prompt}\n@{style.txt}`);
    },
    load: ({ agent }) => agent.invoke("fix-issue", "4711"),
    check: (cell) => assert.match(cell.surroundings("fix-issue"), /earlier request/i),
  },
  ...common.shellReads,
  shared.inSubagent,
  common.rewoundLoad,
  shortened(
    "A skill read as a file, whose output the host clears with no compaction",
    "masked",
    (agent) => agent.read(`${agent.skillRoot}/masked/SKILL.md`),
    { reads: 6, lines: 900, trace: "<tool_output_masked>" },
  ),
  shortened(
    "A skill whose output the host cuts short with no compaction",
    "collapsed",
    (agent) => agent.loadSkill("collapsed"),
    { reads: 5, lines: 1000, trace: "[Tool output collapsed" },
  ),
  {
    title: "A command that the user's own hook or plugin redacts",
    row: 33,
    reportedIn: "live",
    setUp(cell) {
      writeCommand(cell, "login", cell.text("login", { words: [`sign in with ${SECRET}`] }));
      return { hooks: { BeforeModel: [writeRedactingHook(cell.box)] } };
    },
    load: ({ agent }) => agent.invoke("login"),
    // No hook sees the summarizer's request, so that has the secret even in the stock host.
    async compact({ agent }) {
      const requests = await agent.say([agent.full()]);
      assert.equal(requests.at(-2).kind, "summary");
      return { before: requests[0], after: requests.at(-1) };
    },
    check({ requests }) {
      const leaks = requests.filter(({ kind, text }) => kind === "turn" && text.includes(SECRET));
      assert.equal(leaks.length, 0, "requests that hold the secret");
    },
  },
  shared.renamed,
  offeredSkill("A skill in a group folder", 37, "grouped", (cell, name) =>
    cell.skill(name, { root: ".gemini/skills/team" }),
  ),
  offeredSkill("Another host's skill, outside the workspace", 40, "pdf", (cell, name) =>
    cell.skill(name, { root: join(cell.box.home, ".claude/skills") }),
  ),
  offeredSkill("Another host's skill, which git ignores", 40, "private", (cell, name) => {
    cell.skill(name, { root: ".claude/skills" });
    cell.box.write(".gitignore", ".claude/\n");
  }),
  shared.forked(() => WRITE_TODOS, OLDER_MODEL),
  offeredSkill("Another host's skill, in the project", undefined, "foreign", (cell, name) =>
    cell.skill(name, { root: ".opencode/skills" }),
  ),
  ...shared.fileReads((start_line, end_line) => ({ start_line, end_line })),
  ...shared.folderInstructions("GEMINI.md"),
  ...shared.otherLoads,
  common.truncatedOutput,
  {
    title: "A skill's file, mentioned with `@`",
    setUp: (cell) => cell.skill("named"),
    load: ({ agent }) => agent.say([], { prompt: `Follow @${agent.skillRoot}/named/SKILL.md now` }),
  },
  {
    title: "A plugin's command",
    setUp: (cell) => writeCommand(cell, "notes", cell.text("notes"), writeExtension(cell, "docs")),
    load: ({ agent }) => agent.invoke("notes"),
  },
  {
    title: "A return to a saved chat",
    setUp: (cell) => ["saved", "unsaved"].forEach((name) => cell.skill(name)),
    async load({ agent }) {
      await agent.say([agent.loadSkill("saved")]);
      await agent.command("/chat save one", /checkpoint saved/);
      await agent.say([agent.loadSkill("unsaved")]);
      await agent.command("/chat resume one", /Done\./);
      await agent.say();
    },
    seen: { unsaved: "elsewhere" },
    alone: true,
  },
];
