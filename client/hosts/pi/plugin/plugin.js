// Reprise's adapter for pi: each event goes to the session's Follower.
// pi loads an extension anew for each session, and shows what a handler throws but goes on.
import { Client } from "../../../js/client.js";
import { clientSettings, daemonProgram, isTurnedOff } from "../../../plugin/environment.js";
import { Link } from "../../../plugin/link.js";
import { Follower } from "./follower.js";
import { describe, identify, screenOf } from "./host.js";
import { Inputs } from "./inputs.js";
import { registerTools } from "./tools.js";

/** @import { ExtensionAPI } from "@earendil-works/pi-coding-agent" */

/** @param {ExtensionAPI} pi */
export default function reprise(pi) {
  if (isTurnedOff()) return;
  let hasStarted = false;
  pi.on("session_start", async (_, context) => {
    if (hasStarted) return;
    hasStarted = true;
    const daemon = new Client({ daemon: daemonProgram() });
    const { off, announce } = await clientSettings(daemon, "pi", context.cwd);
    if (off) return;
    const link = new Link(identify(context), daemon, screenOf(context.ui, announce));
    // Not while pi loads the extension: a second copy of this file would then stop it.
    registerTools(pi, daemon, link);
    follow(pi, new Follower(link, context.sessionManager, context.cwd));
  });
}

/**
 * @param {ExtensionAPI} pi
 * @param {Follower} follower
 */
function follow(pi, follower) {
  const { link } = follower;
  const inputs = new Inputs();
  let isRunning = false;
  /** No request has followed the last compaction yet. */
  let isCompacted = false;

  pi.on("input", (input) => void inputs.add(input));

  pi.on("before_agent_start", ({ systemPromptOptions }) => {
    follower.noteSkills(systemPromptOptions.skills);
    isRunning = true;
  });

  pi.on("message_end", ({ message }) => {
    const tag = message.role === "user" && inputs.tagFor(message, () => pi.getCommands());
    return tag ? { message: { ...message, reprise: tag } } : undefined;
  });

  // This comes after every `context` handler, so it has the messages as those have left them.
  pi.on("context_with_system", async ({ messages }, context) => {
    isCompacted = false;
    Object.assign(link.ref, describe(pi, context));
    return { messages: await follower.inject(messages) };
  });

  pi.on("turn_end", () => follower.countUsage());

  pi.on("agent_settled", async () => {
    isRunning = false;
    void link.tellActivity({ turn_ended: Date.now() });
    if (isCompacted) await follower.followCompaction();
  });

  pi.on("session_before_compact", (_, context) => {
    Object.assign(link.ref, describe(pi, context));
    follower.compacting();
  });

  pi.on("session_compact_failed", ({ errorMessage }) => {
    void link.tell("session.compaction_failed", { reason: errorMessage ?? "it was cancelled" });
  });

  // The event's entry is the first with the same summary, so the record is read instead.
  pi.on("session_compact", async () => {
    follower.countUsage();
    // In a run, the next request shows best what has been kept.
    isCompacted = isRunning;
    if (!isRunning) await follower.followCompaction();
  });

  pi.on("session_shutdown", async () => {
    follower.countUsage();
    await link.settled();
  });
}
