// The tools that every plugin gives the model, and what its own tools are made with.
import { RpcError, Unavailable } from "../js/errors.js";
import { RECALL, recall } from "../js/recall.js";
import { daemonProgram } from "./environment.js";

/** @import { Client } from "../js/client.js" */
/** @import { Link } from "./link.js" */
/** @typedef {Record<string, unknown>} Arguments */
/**
 * @template Context What the host tells a tool of the call.
 * @template Result
 * @typedef {object} Tool
 * @property {string} description
 * @property {Record<string, object>} args As JSON Schema, so that a plugin imports no package.
 * @property {string[]} required
 * @property {(args: Arguments, context: Context) => Promise<Result>} execute
 */

/** @param {string} description */
export const text = (description) => ({ type: "string", description });

export const SKILL = text("The skill's name. A prefix such as project: or user: picks one source.");

/** The body in the daemon's answer to `skills.load`. */
export const LOADED_BODY = /^<skill .*\n(?:.+\n)*\n([^]*)\n<\/skill>$/;

export const USE_SKILL = {
  description: "Load a skill's instructions. They are kept when the conversation is compacted.",
  args: { skill: SKILL },
  required: ["skill"],
};

/**
 * `use_skill`, for a host that has no permissions for skills.
 * @template Context
 * @param {Client} daemon
 * @param {(context: Context) => Link} linkOf
 * @returns {Tool<Context, {text: string, details: object}>}
 */
export function skillTool(daemon, linkOf) {
  return explained({
    ...USE_SKILL,
    async execute(args, context) {
      const link = linkOf(context);
      const name = string(args, "skill");
      const { host, directory = "", setup, trusted } = link.ref;
      const where = { host, directory, setup, trusted };
      const { skill, folder } = await daemon.call("skills.get", {
        ...where,
        name,
        invoker: "model",
      });
      const { injections } = await link.load(name);
      const text = injections.map((injection) => injection.text).join("\n");
      return { text, details: { name: skill.name, folder } };
    },
  });
}

/**
 * @template Context
 * @param {Client} daemon
 * @param {(context: Context) => Link} linkOf
 * @returns {Record<string, Tool<Context, string>>}
 */
export function sessionTools(daemon, linkOf) {
  /** @param {Context} context */
  const asModel = (context) =>
    /** @type {const} */ ({ session: linkOf(context).ref, author: "model" });

  return {
    pin: explained({
      description: "Keep a note of your own, such as a plan, word for word through compaction.",
      args: { text: text("The note."), name: text("Replaces your note of that name.") },
      required: ["text"],
      async execute(args, context) {
        const name = args.name ? string(args, "name") : undefined;
        const { pin } = await daemon.call("pins.set", {
          ...asModel(context),
          name,
          text: string(args, "text"),
        });
        return `Pinned as ${pin.name}.`;
      },
    }),

    unpin: explained({
      description: "Remove one of your notes.",
      args: { name: text("The note's name.") },
      required: ["name"],
      async execute(args, context) {
        await daemon.call("pins.remove", { ...asModel(context), name: string(args, "name") });
        return "Removed.";
      },
    }),

    recall: explained({
      description: RECALL.description,
      args: {
        query: text(RECALL.query),
        around: text(RECALL.around),
        project: { type: "boolean", description: RECALL.project },
      },
      required: [],
      async execute(args, context) {
        const link = linkOf(context);
        await link.settled();
        return recall(link.ref, args, daemonProgram());
      },
    }),
  };
}

/**
 * Adds to a tool's errors what the model can do about them.
 * @template Context, Result
 * @param {Tool<Context, Result>} tool
 * @returns {Tool<Context, Result>}
 */
export function explained(tool) {
  return {
    ...tool,
    async execute(args, context) {
      try {
        return await tool.execute(args ?? {}, context);
      } catch (cause) {
        if (cause instanceof Unavailable) {
          throw new Error(`Reprise: ${cause.message}. Use the built-in tools instead.`, { cause });
        }
        if (cause instanceof RpcError && cause.suggestions.length > 0) {
          throw new Error(`${cause.message}. Did you mean ${cause.suggestions.join(", ")}?`, {
            cause,
          });
        }
        throw cause;
      }
    },
  };
}

/**
 * @param {Arguments} args
 * @param {string} name
 */
export function string(args, name) {
  const value = args[name];
  if (typeof value !== "string") throw new Error(`${name}: expected a string`);
  return value;
}
