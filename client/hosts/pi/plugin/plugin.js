// Reprise's adapter for pi: each event goes to the session's Follower.
// pi loads an extension anew for each session, and shows what a handler throws but goes on.
import { Client } from "../../../js/client.js";
import { daemonProgram } from "../../../plugin/environment.js";
import { Link } from "../../../plugin/link.js";
import { Follower } from "./follower.js";
import { describe, identify } from "./host.js";
import { Inputs } from "./inputs.js";
import { registerTools } from "./tools.js";

/** @import { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent" */

/** @param {ExtensionAPI} pi */
export default function reprise(pi) {
  if (process.env.COMPACTION_UNDERWAY) return; // This pi is someone's summarizer.
  const daemon = new Client({ daemon: daemonProgram() });
  const inputs = new Inputs();
  /** @type {Follower | undefined} */
  let follower;
  let isRunning = false;
  let isCompacted = false;
  /** @type {unknown} The first failure since the last request. */
  let trouble;
  let hasWarned = false;

  /** @param {ExtensionContext} context */
  function followerFor(context) {
    if (!follower) {
      const link = new Link(identify(context), daemon, (error) => (trouble ??= error));
      follower = new Follower(link, context.sessionManager, context.cwd);
      // Not while pi loads the extension: a second copy of this file would then stop it.
      registerTools(pi, daemon, link);
    }
    Object.assign(follower.link.ref, describe(pi, context));
    return follower;
  }

  /**
   * pi has no log, so a failure is shown, once.
   * @param {ExtensionContext} context
   */
  function showTrouble({ ui }) {
    if (trouble && !hasWarned) ui.notify(`Reprise: ${trouble}. Try \`reprise doctor\`.`, "warning");
    hasWarned ||= Boolean(trouble);
    trouble = undefined;
  }

  pi.on("session_start", (_, context) => void followerFor(context));

  pi.on("input", (input) => void inputs.add(input));

  pi.on("before_agent_start", ({ systemPromptOptions }, context) => {
    followerFor(context).noteSkills(systemPromptOptions.skills);
    isRunning = true;
  });

  pi.on("message_end", ({ message }) => {
    const tag = message.role === "user" && inputs.tagFor(message, () => pi.getCommands());
    return tag ? { message: { ...message, reprise: tag } } : undefined;
  });

  // This comes after every `context` handler, so it has the messages as those have left them.
  pi.on("context_with_system", async ({ messages }, context) => {
    isCompacted = false;
    const request = await followerFor(context).inject(messages);
    showTrouble(context);
    return { messages: request };
  });

  pi.on("turn_end", () => void follower?.countUsage());

  pi.on("agent_settled", async (_, context) => {
    isRunning = false;
    const current = followerFor(context);
    void current.link.tellActivity({ turn_ended: Date.now() });
    if (isCompacted) await current.followCompaction();
  });

  pi.on("session_before_compact", (_, context) => {
    void followerFor(context).link.tell("session.compacting", {});
  });

  pi.on("session_compact_failed", ({ errorMessage }) => {
    const reason = errorMessage ?? "it was cancelled";
    void follower?.link.tell("session.compaction_failed", { reason });
  });

  // The event's entry is the first with the same summary, so the record is read instead.
  pi.on("session_compact", async (_, context) => {
    const current = followerFor(context);
    current.countUsage();
    // In a run, the next request shows best what has been kept.
    isCompacted = isRunning;
    if (!isRunning) await current.followCompaction();
  });

  pi.on("session_shutdown", async () => {
    follower?.countUsage();
    await follower?.link.settled();
  });
}
