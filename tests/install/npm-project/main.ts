// Somebody else's program. It loads a skill, reports a compaction, and prints the replay.
import { Client } from "reprise-client";
import type { Replay, SessionRef } from "reprise-client/protocol";

declare const process: { cwd(): string }; // The package must not need @types/node.

const client = new Client({ timeout: 30_000, payloadTimeout: 30_000 });
const session: SessionRef = { host: "my-editor", id: "42", directory: process.cwd() };

await client.call("skills.load", { session, name: "git-helper" });
const replay: Replay = await client.call("session.compacted", { session, key: "summary-1" });
for (const { text } of replay.injections) console.log(text);

export async function mistakes() {
  // @ts-expect-error There is no such method.
  await client.call("skills.lod", { session, name: "git-helper" });
  // @ts-expect-error The name is missing.
  await client.call("skills.load", { session });
  // @ts-expect-error The result has no such member.
  return (await client.call("daemon.info")).nothing;
}
