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
