// The hosts that install from npm, behind one interface. Each is a folder with a `host.js`.
import { existsSync, readdirSync } from "node:fs";

const fileOf = (folder, name) => new URL(`${folder}/${name}`, import.meta.url);

/**
 * A host is the default export of its `host.js`, with its folder's `name` and the `ways` of its
 * `ways.js` added:
 *
 * - `title`: its name on screen.
 * - `make(t)`: its driver, in a new sandbox.
 * - `settings`: what `configure` needs for `work`.
 * - `work(agent)`: the steps that leave a half-done todo list and an edited file.
 * - `lacksTodos`: its default model has no tool for them, so `work` only edits the file.
 * - `lacksRewind`: its driver cannot undo a turn.
 * - `underWay`: the status of the open todo, if the host has no "in_progress".
 * - `instructions`: the name of the file that it loads from a subfolder, if it does.
 * - `encryptsSummary`: only its provider can read the summary of a compaction.
 * - `showsNoLines`: Reprise's lines for the user are not in what its driver's process prints.
 * - `startsSlowly`: `./dev test` leaves its smoke test to the wide run, and the matrix resumes
 *   it only with `--mode resumed`.
 * - `typesSlowly`: its driver types each key, so a prompt must be short.
 * - `headless(agent, prompt)`: the command that runs one prompt, with nobody attending.
 * - `tool(name, args)`: the step that calls one of Reprise's tools.
 */
export const HOSTS = await Promise.all(
  readdirSync(new URL(".", import.meta.url))
    .filter((name) => existsSync(fileOf(name, "host.js")))
    .sort()
    .map(async (name) => {
      const load = async (file) => (await import(fileOf(name, file))).default;
      const ways = existsSync(fileOf(name, "ways.js")) ? await load("ways.js") : [];
      return { name, ways, ...(await load("host.js")) };
    }),
);
