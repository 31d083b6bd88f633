// The task that each host's `host.js` states in the terms of its own tools.
import { join } from "node:path";

export const TODOS = [
  ["Write the parser", "completed"],
  ["Test the parser", "in_progress"],
];

/** The todos as objects, with the text under `key`. */
export const todos = (key, more) =>
  TODOS.map(([text, status]) => ({ [key]: text, status, ...more }));

export const editedFile = (agent) => join(agent.box.project, "parser.c");

/** A script whose output has a marker that no command line has. */
export const FAILING_CHECK = "echo 'error: MARK_FAILURE' >&2\nexit 3\n";

/** The step that runs it. Only a check's failure outlives its request. */
export function failingCheck(agent) {
  agent.box.write("check.sh", FAILING_CHECK);
  return agent.shell("sh check.sh");
}

/** How often a request lists the edited file. Where a host's summary does so, Reprise does not. */
export const timesListed = ({ text }) => text.match(/^(- )?(\S*\/)?parser\.c$/gm)?.length ?? 0;
