// A user's own BeforeModel hook, which must keep its effect beside Reprise's.
import { join } from "node:path";

export const SECRET = "hunter2";
export const CHOSEN = { model: "gemini-2.5-flash", temperature: 0.25 };

const SOURCE = `
const { llm_request: { messages } } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
for (const it of messages) it.content = it.content.replaceAll("${SECRET}", "REDACTED");
const { model, temperature } = ${JSON.stringify(CHOSEN)};
const llm_request = { messages, model, config: { temperature } };
console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "BeforeModel", llm_request } }));
`;

/** Writes a hook that redacts `SECRET` and picks `CHOSEN`, and returns its group. */
export function writeRedactingHook(box) {
  const file = box.write(join(box.home, "redact.cjs"), SOURCE);
  return { hooks: [{ type: "command", name: "redact", command: `node ${file}` }] };
}
