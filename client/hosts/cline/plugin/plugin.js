// Reprise's adapter for Cline, which loads it anew for each session, in a thread of its own.
// The session's subagents come through the same hooks.
import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../../../js/client.js";
import {
  clientSettings,
  daemonProgram,
  folderVariables,
  isSummarizer,
  noteOff,
  ticket,
} from "../../../plugin/environment.js";
import { Follower } from "../../../plugin/follower.js";
import { reasonToHold } from "../../../plugin/guard.js";
import { APOLOGY, Link } from "../../../plugin/link.js";
import { sessionTools, skillTool } from "../../../plugin/tools.js";
import { isPrompt, operationsIn } from "./content.js";
import { sessionFiles } from "./files.js";
import { adoptTerminalVariables, isInHub } from "./hub.js";
import { SessionRecord } from "./record.js";
import { spliced } from "./request.js";

/** @import { AgentExtensionApi, AgentRuntimeHooks, AgentRuntimeStateSnapshot, AgentToolContext, PluginSetupContext } from "@cline/shared" */
/** @typedef {{link: Link, follower: Follower, record: SessionRecord}} Agent */

/** Cline gives a hook three seconds, and turns off a plugin that fails five times in a row. */
const HOOK_LIMIT_MS = 2700;

/** @type {((snapshot: AgentRuntimeStateSnapshot) => Agent | void) | undefined} Nothing while off. */
let agentOf;

/**
 * @param {AgentExtensionApi} api
 * @param {PluginSetupContext} context
 */
export async function setup(api, { session, cwd: directory, logger }) {
  const id = session?.sessionId;
  if (!id || !directory || isSummarizer()) return;
  if (isInHub()) adoptTerminalVariables(directory);
  const daemon = new Client({ daemon: daemonProgram() });
  const { off, announce } = await clientSettings(daemon, "cline", directory);
  if (off) return void (agentOf = () => noteOff({ host: "cline", id }));

  const files = sessionFiles(id, directory);
  // A plugin cannot write to Cline's screen. A run of one prompt has none, so it can use stderr,
  // though not by the console of its thread.
  const tell = (/** @type {string} */ line) =>
    files.about().interactive === false && !isInHub()
      ? writeSync(2, `${line}\n`)
      : logger?.log(line);
  const warn = (/** @type {unknown} */ trouble) => logger?.log(`reprise: ${trouble}`);
  const screen = { announce: tell, apologize: () => void (announce && tell(APOLOGY)), warn };
  /** @type {Map<string | undefined, Agent>} */
  const agents = new Map();

  /** @param {AgentRuntimeStateSnapshot} snapshot */
  function follow({ agentId, parentAgentId, messages }) {
    // A teammate has no parent, but nobody has typed its prompts.
    const subagent = parentAgentId || !messages.some(isPrompt) ? agentId : undefined;
    let agent = agents.get(subagent);
    if (!agent) {
      const { interactive: attended, model } = files.about();
      const own = subagent
        ? { id: `${id}__${subagent}`, parent: id }
        : { id: `${id}`, attended, ticket: ticket() };
      const ref = { host: "cline", ...own, directory, model, recall_tool: "reprise_recall" };
      const link = new Link({ ...ref, setup: { variables: folderVariables() } }, daemon, screen);
      const record = new SessionRecord(files, subagent);
      agents.set(subagent, (agent = { link, record, follower: new Follower(link, record) }));
    }
    agent.record.history = messages;
    agent.link.ref.model =
      messages.findLast((it) => it.modelInfo)?.modelInfo?.id ?? agent.link.ref.model;
    return agent;
  }
  agentOf = follow;

  const linkOf = (/** @type {AgentToolContext} */ { snapshot }) => follow(Object(snapshot)).link;
  const tools = { use_skill: skillTool(daemon, linkOf), ...sessionTools(daemon, linkOf) };
  for (const [tool, { description, args, required, execute }] of Object.entries(tools)) {
    api.registerTool({
      name: `reprise_${tool}`,
      description,
      inputSchema: { type: "object", properties: args, required },
      async execute(input, context) {
        const answer = await execute(Object(input), context);
        return typeof answer === "string" ? answer : answer.text;
      },
    });
  }
}

/**
 * Makes a hook that is never late and never throws: Cline then goes on as if it were not there.
 * @template {{snapshot: AgentRuntimeStateSnapshot}} Context
 * @template Result
 * @param {(agent: Agent, context: Context) => Promise<Result>} work
 * @returns {(context: Context) => Promise<Result | undefined>}
 */
const hook = (work) => async (context) => {
  let agent;
  try {
    agent = agentOf?.(context.snapshot);
    const late = sleep(HOOK_LIMIT_MS, undefined, { ref: false });
    return agent ? await Promise.race([work(agent, context), late]) : undefined;
  } catch (error) {
    return void agent?.link.screen.warn(error);
  }
};

/** @type {AgentRuntimeHooks} */
export const hooks = {
  // It comes after a compaction, and unlike a message builder it is told whose request this is.
  beforeModel: hook(async ({ follower, record }, { request: { messages } }) => ({
    messages: spliced(messages, await follower.injectionsFor(record.requestOf(messages))),
  })),

  // Cline can hold only the whole of a call that has several commands.
  beforeTool: hook(async ({ link }, { toolCall: { toolName: tool }, input }) => {
    const asked = operationsIn(tool, input).map((each) => reasonToHold(link, tool, each));
    const reason = [...new Set(await Promise.all(asked))].filter(Boolean).join("\n\n");
    return reason ? { skip: true, reason } : undefined;
  }),

  afterRun: hook(async ({ follower }, { result: { status } }) => {
    const by = status === "aborted" ? "user" : status === "failed" ? "error" : undefined;
    await follower.report([{ type: "turn_ended", by }]);
  }),
};

// As CommonJS, its default export is this object in Bun, and all of its exports in Node.js.
export const [name, manifest] = ["reprise", { capabilities: ["hooks", "tools"] }];
export default { name, manifest, setup, hooks };
