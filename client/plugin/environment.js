// What a plugin learns from the process that it runs in.
import { isAbsolute } from "node:path";

/** The daemon's path, if `reprise connect` has written it above the bundled plugin. */
export const daemonProgram = () =>
  typeof REPRISE_DAEMON === "string" ? REPRISE_DAEMON : undefined;

/** The variables that may name a folder of skills, for a session's `setup`. */
export const folderVariables = () =>
  Object.entries(process.env)
    .filter(([name, value]) => /(^|_)(HOME|DIR|DATA)$/.test(name) && isAbsolute(value ?? ""))
    .map(([name, value]) => `${name}=${value}`);
