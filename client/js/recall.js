// The recall tool of an in-process plugin. `reprise recall` does the work.
import { execFile } from "node:child_process";
import { programBeside } from "./paths.js";

export const RECALL = {
  description:
    "Search all that this session saw, including what compaction dropped: prompts, answers, tool calls and results.",
  query: "An identifier, an error's text, or a few words in any order.",
  around: "Instead of a query: a place from an earlier result, to read more there.",
  project: "Search the other sessions of this project too.",
};

const TIME_LIMIT_MS = 30_000;

/**
 * Resolves with what the model is to read, or rejects with the reason.
 * @param {{host: string, id: string}} session
 * @param {{query?: unknown, around?: unknown, project?: unknown}} args
 * @param {string} [daemon] The `reprised` beside which `reprise` is. Without it: PATH's.
 * @returns {Promise<string>}
 */
export function recall({ host, id }, { query, around, project }, daemon) {
  const program = programBeside(daemon, "reprise");
  const wanted = around ? [`--around=${around}`] : ["--", String(query ?? "")];
  const reach = project === true ? ["--project"] : [];
  const args = ["recall", "--for-model", `--session=${host}:${id}`, ...reach, ...wanted];
  return new Promise((resolve, reject) => {
    execFile(program, args, { timeout: TIME_LIMIT_MS }, (error, output, complaint) =>
      error ? reject(new Error(complaint.trim() || error.message)) : resolve(output),
    );
  });
}
