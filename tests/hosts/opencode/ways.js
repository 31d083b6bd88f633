// The ways in which instructions reach OpenCode's model.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { count, eventually } from "../../support/sandbox.js";
import * as shared from "../gemini-cli/shared-ways.js";
import * as common from "../matrix/common-ways.js";
import { offered } from "../requests.js";
import { useSkill } from "./driver.js";
import host from "./host.js";

const SECRET = "hunter2";

const writeCommand = (cell, name, template) =>
  cell.box.write(
    `.${cell.agent.host}/commands/${name}.md`,
    `---\ndescription: Does it.\n---\n${template}\n`,
  );

/** `hooks` is the source of the object that the plugin returns. */
const writePlugin = ({ agent, box }, name, hooks) =>
  box.write(
    join(agent.configFolder, `plugins/${name}.js`),
    `export const Plugin = async () => (${hooks});\n`,
  );

/** Serves a skill on loopback, and returns the address for `skills.urls`. */
async function serveSkill(cell, name) {
  const index = JSON.stringify({ skills: [{ name, files: ["SKILL.md"] }] });
  const file = `---\nname: ${name}\ndescription: Is fetched.\n---\n\n${cell.text(name)}\n`;
  const server = createServer(({ url }, response) =>
    response.end(url.endsWith("index.json") ? index : file),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  cell.box.atClose(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Places that only OpenCode knows of, each with what puts a skill there. */
const placesOf = (host, distrusts) => ({
  "`skills.paths`"(cell, name) {
    cell.skill(name, { root: `shelf-${name}` });
    return { skills: { paths: [`shelf-${name}`] } };
  },
  "`skills.paths` as another plugin sets it"(cell, name) {
    const root = join(distrusts ? cell.box.project : cell.box.home, `shelf-${name}`);
    cell.skill(name, { root });
    const add = `((config.skills ??= {}).paths ??= []).push(${JSON.stringify(root)})`;
    writePlugin(cell, name, `{ config: async (config) => void ${add} }`);
  },
  "`skills.urls`": async (cell, name) => ({ skills: { urls: [await serveSkill(cell, name)] } }),
  [`\`.${host}/skill\``]: (cell, name) => cell.skill(name, { root: `.${host}/skill` }),
  [`\`~/.${host}/skills\``]: (cell, name) =>
    cell.skill(name, { root: join(cell.box.home, `.${host}/skills`) }),
});

const fromPlaces = (name, distrusts) =>
  Object.entries(placesOf(name, distrusts)).flatMap(([place, write], index) => [
    {
      title: `A skill from ${place}`,
      setUp: (cell) => write(cell, `native-${index}`),
      load: ({ agent }) => agent.say([agent.loadSkill(`native-${index}`)]),
    },
    {
      title: `\`use_skill\` of a skill from ${place}`,
      row: 38,
      needsReprise: true,
      setUp: (cell) => write(cell, `used-${index}`),
      load: ({ agent }) => agent.say([useSkill(`used-${index}`)]),
    },
  ]);

/**
 * For OpenCode or a fork of it, by its name. One that `distrusts` runs no command in a project's
 * skill, and takes no folder outside the project from a plugin.
 */
export const waysOf = (name, { distrusts = false } = {}) => [
  common.plainSkill,
  {
    title: "A slash command",
    row: 23,
    setUp: (cell) => writeCommand(cell, "git/tidy", cell.text("tidy")),
    load: ({ agent }) => agent.invoke("git/tidy"),
  },
  {
    title: "A slash command with a namesake in another host",
    row: 24,
    setUp(cell) {
      writeCommand(cell, "ship", cell.text("ship"));
      cell.skill("ship", { root: join(cell.box.home, ".gemini/skills"), text: "other-ship" });
    },
    load: ({ agent }) => agent.invoke("ship"),
    seen: { "other-ship": "never" },
  },
  {
    title: "A namesake in the profile that started the daemon",
    row: 25,
    async setUp(cell) {
      const { agent, box, connect } = cell;
      const enter = (text) => {
        const folder = join(box.home, `profile-${text}`);
        box.env[`${agent.variant.prefix}_CONFIG_DIR`] = folder;
        const root = join(folder, "skills");
        cell.skill("deploy", { root, text });
        box.skill(`only-${text}`, { root });
      };
      enter("other-deploy");
      if (connect) await box.client.call("daemon.info");
      enter("deploy");
    },
    load: ({ agent }) => agent.say([agent.loadSkill("deploy")]),
    seen: { "other-deploy": "never" },
    check: ({ after }) => assert.deepEqual(offered(after, ["only-other-deploy"]), []),
  },
  {
    title: `A typed skill with \`$ARGUMENTS\` ${distrusts ? "" : "and output "}filled in`,
    row: 26,
    setUp: (cell) =>
      cell.skill("fix-issue", {
        words: ["mend issue $ARGUMENTS", distrusts ? "on main" : "on !`printf the-branch`"],
      }),
    load: ({ agent }) => agent.invoke("fix-issue", "4711"),
    check: (cell) => assert.match(cell.surroundings("fix-issue"), /earlier request/i),
  },
  ...common.shellReads,
  shared.inSubagent,
  { ...common.rewoundLoad, alone: false },
  {
    title: "A skill read as a file, whose output the host clears with no compaction",
    row: 32,
    reportedIn: "live",
    setUp(cell) {
      cell.skill("pruned");
      return { compaction: { prune: true } };
    },
    load: ({ agent }) => agent.say([agent.read(`${agent.skillRoot}/pruned/SKILL.md`)]),
    // It prunes as a turn ends, and spares the last two turns.
    async compact({ agent }) {
      await agent.say([agent.filler(), agent.filler(), agent.filler()]);
      await agent.say();
      const [before] = await agent.say();
      const isPruned = ({ tool, state }) => tool === "read" && state.time.compacted;
      await eventually(async () => (await agent.messages()).some((it) => it.parts.some(isPruned)));
      return { before, after: (await agent.say())[0] };
    },
  },
  {
    title: "A command that the user's own hook or plugin redacts",
    row: 33,
    setUp(cell) {
      writeCommand(cell, "login", cell.text("login", { words: [`sign in with ${SECRET}`] }));
      const redact = `async (_, { messages }) => {
        for (const part of messages.flatMap(({ parts }) => parts)) {
          if (part.text) part.text = part.text.replaceAll("${SECRET}", "REDACTED");
        }
      }`;
      // A plugin that the settings name runs before those in the folder, so it cannot see a replay.
      const file = join(cell.box.home, "redact.js");
      const hooks = `{ "experimental.chat.messages.transform": ${redact} }`;
      cell.box.write(file, `export const Plugin = async () => (${hooks});\n`);
      return { plugin: [`file://${file}`] };
    },
    load: ({ agent }) => agent.invoke("login"),
    check: ({ after }) => assert.equal(count(after.text, SECRET), 0, "copies of the secret"),
  },
  shared.renamed,
  {
    title: "A skill in a group folder",
    row: 37,
    setUp: (cell) => cell.skill("grouped", { root: ".claude/skills/team" }),
    load: ({ agent, connect }) => agent.say([(connect ? useSkill : agent.loadSkill)("grouped")]),
  },
  ...fromPlaces(name, distrusts),
  {
    title: "`use_skill` of `namespace:name`",
    row: 38,
    needsReprise: true,
    setUp: (cell) => cell.skill("spaced", { metadata: "\n  namespace: team" }),
    load: ({ agent }) => agent.say([useSkill("team:spaced")]),
  },
  shared.forked(host.work),
  ...shared.fileReads((offset, last) => ({ offset, limit: last - offset + 1 })),
  ...shared.folderInstructions("AGENTS.md"),
  ...shared.otherLoads,
  {
    ...common.truncatedOutput,
    setUp: (cell) => (cell.file = cell.skill("lengthy", { size: 55_000 })),
  },
  {
    title: "A skill's file, mentioned with `@`",
    setUp: (cell) => cell.skill("named"),
    load({ agent, box }) {
      const file = `${agent.skillRoot}/named/SKILL.md`;
      return agent.say([], { prompt: `Follow @${file} now`, files: [join(box.project, file)] });
    },
  },
  {
    title: "A skill's file that the user prints with `!`",
    setUp: (cell) => cell.skill("by-hand"),
    load: ({ agent }) => agent.runByHand(`cat ${agent.skillRoot}/by-hand/SKILL.md`),
  },
  {
    title: "A command in the settings",
    setUp: (cell) => ({ command: { notes: { template: cell.text("notes") } } }),
    load: ({ agent }) => agent.invoke("notes"),
  },
];

export default waysOf("opencode");
