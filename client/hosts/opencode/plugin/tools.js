// The four tools of opencode-agent-skills, with the same names and arguments, two for pins, and recall.
//
// Their arguments are JSON Schema, not Zod, so that the plugin imports no package. OpenCode then
// checks none of them and takes all as required, so this file does the one and mends the other.
import { dirname, join, normalize, relative } from "node:path";
import { RpcError } from "../../../js/errors.js";
import { explained, sessionTools, SKILL, string, text, USE_SKILL } from "../../../plugin/tools.js";
import { runScript } from "./script.js";

/** @import { ToolContext, ToolResult } from "@opencode-ai/plugin" */
/** @import { Client } from "../../../js/client.js" */
/** @import { Link } from "../../../plugin/link.js" */
/** @import { Arguments, Tool } from "../../../plugin/tools.js" */
/** @import { Host } from "./host.js" */

/**
 * @param {Client} daemon
 * @param {Host} host
 * @param {(context: ToolContext) => Link} linkOf
 * @returns {Record<string, Tool<ToolContext, ToolResult>>}
 */
export function makeTools(daemon, host, linkOf) {
  /** @param {ToolContext} context */
  const where = async ({ directory }) =>
    /** @type {const} */ ({
      directory,
      host: host.variant.name,
      invoker: "model",
      setup: await host.setup(),
    });

  /**
   * The skill, once Reprise's settings and OpenCode's permissions allow it.
   * @param {Arguments} args
   * @param {ToolContext} context
   */
  async function permitted(args, context) {
    const found = await daemon.call("skills.get", {
      ...(await where(context)),
      name: string(args, "skill"),
    });
    await askFor(found.skill.name, context);
    return found;
  }

  /**
   * A skill that only OpenCode can read, such as a built-in one. Rejects with `refusal` otherwise.
   * @param {string} name
   * @param {unknown} refusal
   * @param {ToolContext} context
   */
  async function loadOwn(name, refusal, context) {
    const isUnknown =
      refusal instanceof RpcError &&
      /^no skill|is not usable|is explicit-only/.test(refusal.message);
    const skill = isUnknown && (await host.ownSkills())?.find((each) => each.name === name);
    if (!skill) throw refusal;
    await askFor(name, context);
    const whole = `<skill name=${JSON.stringify(name)}>\n\n${skill.content.trim()}\n</skill>`;
    const metadata = { name, dir: dirname(skill.location), whole };
    return { title: `Loaded skill: ${name}`, output: whole, metadata };
  }

  return {
    get_available_skills: explained({
      description: "List the skills that can be loaded, with their descriptions.",
      args: { query: text("What the skill is for, or a pattern with *.") },
      required: [],
      async execute(args, context) {
        const query = args.query ? string(args, "query") : undefined;
        const denied_skills = await host.deniedSkills(context.agent);
        const { skills } = await daemon.call("skills.list", {
          ...(await where(context)),
          query,
          denied_skills,
        });
        const lines = skills.map(
          (skill) => `- ${skill.name} (${skill.source}): ${skill.description}`,
        );
        if (lines.length > 0) return lines.join("\n");
        return query ? "No skill matches. Try other words, or no query." : "There are no skills.";
      },
    }),

    use_skill: explained({
      ...USE_SKILL,
      async execute(args, context) {
        const name = string(args, "skill");
        let found;
        try {
          found = await permitted(args, context);
        } catch (refusal) {
          return loadOwn(name, refusal, context);
        }
        const { skill, folder } = found;
        const replay = await linkOf(context).load(name);
        const whole = replay.injections.map((injection) => injection.text).join("\n");
        const metadata = { name: skill.name, dir: folder, whole };
        return { title: `Loaded skill: ${skill.name}`, output: whole, metadata };
      },
    }),

    read_skill_file: explained({
      description: "Read a text file from a skill's folder.",
      args: { skill: SKILL, filename: text("The file's path within the skill's folder.") },
      required: ["skill", "filename"],
      async execute(args, context) {
        const file = string(args, "filename");
        const { folder } = await permitted(args, context);
        // As OpenCode's own `read` does.
        const patterns = [relative(context.worktree, join(folder, file))];
        await context.ask({ permission: "read", patterns, always: ["*"], metadata: {} });
        const name = string(args, "skill");
        const { text } = await daemon.call("skills.read", {
          ...(await where(context)),
          name,
          file,
        });
        return { title: file, output: text, metadata: { dir: folder } };
      },
    }),

    ...sessionTools(daemon, linkOf),

    run_skill_script: explained({
      description: "Run one of a skill's scripts, in the skill's folder.",
      args: {
        skill: SKILL,
        script: text("The script's path within the skill's folder."),
        arguments: { type: "array", items: { type: "string" }, description: "Its arguments." },
      },
      required: ["skill", "script"],
      async execute(args, context) {
        const script = normalize(string(args, "script"));
        const argv = args.arguments ?? [];
        if (!Array.isArray(argv) || argv.some((each) => typeof each !== "string")) {
          throw new Error("arguments: expected a list of strings");
        }
        const { skill, folder, scripts } = await permitted(args, context);
        if (!scripts.includes(script)) {
          const own = scripts.join(", ") || "none";
          throw new Error(`${skill.name} has no script "${script}". Its scripts: ${own}`);
        }
        // A script can do whatever a command can, so the rules for commands decide.
        const file = join(folder, script);
        const command = [file, ...argv].map(quoted).join(" ");
        const always = [`${quoted(file)} *`];
        await context.ask({
          permission: "bash",
          patterns: [command],
          always,
          metadata: { command },
        });
        return { title: command, output: await runScript(file, argv, folder, context.abort) };
      },
    }),
  };
}

/**
 * Rejects unless OpenCode's `skill` permission allows the skill.
 * @param {string} name
 * @param {ToolContext} context
 */
function askFor(name, context) {
  return context.ask({ permission: "skill", patterns: [name], always: [name], metadata: {} });
}

/**
 * Undoes OpenCode's cut of a long `use_skill` answer: a skill is whole or absent.
 * @param {{output: string, metadata?: Record<string, unknown>}} result
 */
export function restoreWholeSkill(result) {
  const { whole, ...metadata } = result.metadata ?? {};
  if (typeof whole !== "string") return;
  result.output = whole;
  result.metadata = { ...metadata, truncated: false, outputPath: undefined };
}

/**
 * For the permission prompt only, so that it shows where each argument ends.
 * @param {string} word
 */
function quoted(word) {
  return /^[\w./:=@%+,-]+$/.test(word) ? word : JSON.stringify(word);
}
