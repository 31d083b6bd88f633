// Reprise's adapter for pi: each event goes to the session's Follower.
// pi loads an extension anew for each session, and shows what a handler throws but goes on.
import { Client } from "../../../js/client.js";
import {
  clientSettings,
  daemonProgram,
  isSummarizer,
  noteOff,
} from "../../../plugin/environment.js";
import { Follower } from "../../../plugin/follower.js";
import { reasonToHold } from "../../../plugin/guard.js";
import { Link } from "../../../plugin/link.js";
import { describe, describeSkills, identify, screenOf } from "./host.js";
import { Inputs } from "./inputs.js";
import { spliced, textOf } from "./messages.js";
import { SessionRecord } from "./record.js";
import { registerTools } from "./tools.js";

/** @import { ExtensionAPI } from "@earendil-works/pi-coding-agent" */

/** @param {ExtensionAPI} pi */
export default function reprise(pi) {
  if (isSummarizer()) return;
  let hasStarted = false;
  pi.on("session_start", async (_, context) => {
    if (hasStarted) return;
    hasStarted = true;
    const daemon = new Client({ daemon: daemonProgram() });
    const { off, announce } = await clientSettings(daemon, "pi", context.cwd);
    const ref = identify(context);
    if (off) {
      pi.on("message_end", () => noteOff(ref));
      return;
    }
    const link = new Link(ref, daemon, screenOf(context.ui, announce));
    // Not while pi loads the extension: a second copy of this file would then stop it.
    registerTools(pi, daemon, link);
    const append = pi.appendEntry.bind(pi);
    follow(pi, link, new SessionRecord(context.sessionManager, context.cwd, append));
  });
}

/**
 * @param {ExtensionAPI} pi
 * @param {Link} link
 * @param {SessionRecord} record
 */
function follow(pi, link, record) {
  const follower = new Follower(link, record);
  const inputs = new Inputs();
  let isRunning = false;

  pi.on("input", (input) => void inputs.add(input));

  pi.on("before_agent_start", ({ systemPromptOptions: { skills } }) => {
    Object.assign(link.ref, describeSkills(skills));
    record.noteSkills(skills);
    isRunning = true;
  });

  pi.on("message_end", ({ message }) => {
    if (message.role === "toolResult") record.nested.noteEnd(message);
    const tag = message.role === "user" && inputs.tagFor(message, () => pi.getCommands());
    return tag ? { message: { ...message, reprise: tag } } : undefined;
  });

  pi.on("tool_call", async ({ toolName, input }) => {
    const reason = await reasonToHold(link, toolName, input);
    return reason ? { block: true, reason } : undefined;
  });

  pi.on("tool_execution_start", ({ parentToolCallId, toolCallId, args }) => {
    if (parentToolCallId) record.nested.note(toolCallId, { args });
  });

  pi.on("tool_execution_end", ({ parentToolCallId, toolCallId, result }) => {
    if (parentToolCallId) record.nested.note(toolCallId, { output: textOf(result) });
  });

  // This comes after every `context` handler, so it has the messages as those have left them.
  pi.on("context_with_system", async ({ messages }, context) => {
    Object.assign(link.ref, describe(pi, context));
    const injections = await follower.injectionsFor(record.requestOf(messages));
    return { messages: spliced(messages, injections) };
  });

  pi.on("agent_settled", async () => {
    isRunning = false;
    await follower.report([{ type: "turn_ended" }]);
  });

  pi.on("session_before_compact", async (_, context) => {
    Object.assign(link.ref, describe(pi, context));
    await follower.report([{ type: "compaction_began" }]);
  });

  pi.on("session_compact_failed", async ({ errorMessage: reason = "it was cancelled" }) => {
    await follower.report([{ type: "compaction_failed", reason }]);
  });

  // Outside a run, the next request may be a long way off.
  pi.on("session_compact", async () => {
    if (!isRunning) await follower.report([], "nothing");
  });
}
