// What the extension learns of pi's set-up, and how it reaches pi's screen.
import { folderVariables, ticket } from "../../../plugin/environment.js";
import { APOLOGY } from "../../../plugin/link.js";
import { isLone } from "./content.js";
import { TOOL_PREFIX } from "./tools.js";

/** @import { ExtensionAPI, ExtensionContext, Skill } from "@earendil-works/pi-coding-agent" */
/** @import { SessionRef } from "../../../js/protocol.js" */
/** @import { Screen } from "../../../plugin/link.js" */

/** pi's default for the room that it keeps free. */
const RESERVE_TOKENS = 16_384;

/** Where the daemon looks by itself. */
const USUAL_PLACE = /\/(\.pi|\.pi\/agent|\.agents)\/skills\//;

/** Tells a pi that this one starts whose subagent it is. */
const PARENT_VARIABLE = "REPRISE_PI_SESSION";
/** Holds the value that this process began with, as pi loads an extension anew for each session. */
const INHERITED = Symbol.for("reprise.parent");

/**
 * pi has no subagents of its own: an extension or a command starts another pi, with no screen.
 * @param {ExtensionContext} context
 * @returns {SessionRef}
 */
export function identify({ sessionManager, cwd, mode }) {
  const id = sessionManager.getSessionId();
  if (!Reflect.has(globalThis, INHERITED))
    Reflect.set(globalThis, INHERITED, process.env[PARENT_VARIABLE]);
  process.env[PARENT_VARIABLE] = id;
  const starter = mode === "tui" ? undefined : Reflect.get(globalThis, INHERITED);
  return {
    host: "pi",
    id,
    directory: cwd,
    parent: starter && starter !== id ? starter : undefined,
    unsaved: sessionManager.getSessionFile() ? undefined : true,
    attended: mode === "tui" || mode === "rpc",
    ticket: ticket(),
  };
}

/**
 * pi has no log, so the first failure is shown, unless it is only that the daemon was away.
 * @param {ExtensionContext["ui"]} ui
 * @param {boolean} announces Whether the user wants to be told of a replay that failed.
 * @returns {Screen}
 */
export function screenOf(ui, announces) {
  let hasWarned = false;
  return {
    announce: (line) => ui.notify(line, "info"),
    apologize: () => void (announces && ui.notify(APOLOGY, "warning")),
    warn(trouble) {
      if (hasWarned || String(trouble).includes("Unavailable: ")) return;
      hasWarned = true;
      ui.notify(`Reprise: ${trouble}`, "warning");
    },
  };
}

/**
 * 0 if pi does not compact by itself.
 * @param {ExtensionAPI} pi
 * @param {NonNullable<ExtensionContext["model"]>} model
 */
function compactsAt(pi, { provider, id, contextWindow }) {
  const { enabled = true, reserveTokens, modelOverrides } = pi.getSettings().compaction ?? {};
  const reserve = modelOverrides?.[`${provider}/${id}`]?.reserveTokens ?? reserveTokens;
  return enabled ? Math.max(0, Math.floor(contextWindow - (reserve ?? RESERVE_TOKENS))) || 0 : 0;
}

/**
 * The fields that can change from one request to the next.
 * @param {ExtensionAPI} pi
 * @param {ExtensionContext} context
 * @returns {Partial<SessionRef>}
 */
export function describe(pi, context) {
  const { model } = context;
  const recall = `${TOOL_PREFIX}recall`;
  return {
    model: model && `${model.provider}/${model.id}`,
    context_window: model && Math.floor(model.contextWindow || 0),
    compacts_at: model && compactsAt(pi, model),
    trusted: context.isProjectTrusted(),
    recall_tool: pi.getActiveTools().includes(recall) ? recall : "",
  };
}

/**
 * @param {Skill[]} skills Those that pi has found.
 * @returns {Partial<SessionRef>}
 */
export function describeSkills(skills) {
  const unusual = skills.filter(({ filePath }) => !USUAL_PLACE.test(filePath) && !isLone(filePath));
  return {
    listed_skills: skills.map(({ name }) => name),
    setup: { variables: folderVariables(), folders: unusual.map(({ baseDir }) => baseDir) },
  };
}
