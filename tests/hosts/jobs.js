// Background jobs that end when a test says so, and a wait for the host to notice.
import { eventually } from "../support/sandbox.js";

/** A shell command that runs until `release` is called. */
export const HELD = "until [ -e released ]; do sleep 0.05; done";

export const release = (agent) => agent.box.write("released", "");

/** Resolves once a JSON Lines file of the host's has a match of grep's `pattern`. */
export function hasRecorded(agent, pattern) {
  const args = ["-rqsE", "--include=*.jsonl", pattern, agent.configFolder];
  return eventually(async () => (await agent.box.run("grep", args)).code === 0, pattern);
}
