// What the plugin reads from Cline's files, since no hook tells it.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fieldsOf } from "./content.js";

/** @typedef {ReturnType<typeof sessionFiles>} SessionFiles */

/** @param {string} file */
export function textOfFile(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/**
 * @param {string} id
 * @param {string} directory
 */
export function sessionFiles(id, directory) {
  const { CLINE_DIR, CLINE_DATA_DIR, CLINE_SESSION_DATA_DIR } = process.env;
  const home = CLINE_DIR || join(homedir(), ".cline");
  const folder = join(
    CLINE_SESSION_DATA_DIR || join(CLINE_DATA_DIR || join(home, "data"), "sessions"),
    id,
  );
  const inProject = [".clinerules", ".cline", ".agents"].map((it) => join(directory, it));
  const roots = [...inProject, home, join(homedir(), ".agents")];
  /** @type {Map<string, string | undefined>} */
  const folders = new Map();
  /** @type {{interactive?: boolean, model?: string, metadata?: {fork?: Record<string, string>}}} */
  let about = {};
  return {
    messagesOf: (name = id) => join(folder, `${name}.messages.json`),
    /** Empty while Cline is writing it. */
    about() {
      if (!("interactive" in about)) about = fieldsOf(textOfFile(join(folder, `${id}.json`)));
      return about;
    },
    /** @type {(name: string, body: string) => string | undefined} That of a skill with this text. */
    folderOf(name, body) {
      const hasIt = (/** @type {string} */ it) => textOfFile(join(it, "SKILL.md")).includes(body);
      if (!folders.has(body))
        folders.set(body, roots.map((it) => join(it, "skills", name)).find(hasIt));
      return folders.get(body);
    },
  };
}
