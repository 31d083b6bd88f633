// Records tests/hosts/HOST/session.jsonl from the real host, by the script in HOST/recorded.js:
//
//   tests/hosts/offline node tests/hosts/record.js HOST...
//
// A line is a hook's call, or what a file gained before the next call: its whole `text`, or one
// `row` of a transcript. The host's own prose is cut short, and the sandbox is called /sandbox.
import * as fs from "node:fs";
import { join } from "node:path";
import { BIN, SOURCE } from "../support/sandbox.js";

const HOOK_VARIABLES =
  /^(HOME|LECTIC_(FILE|INTERLOCUTOR|MODEL)|TOKEN_USAGE_.*|(USER|ASSISTANT)_MESSAGE|MESSAGES_LENGTH|LOOP_COUNT|TOOL_USE_DONE)$/;

/** The script's skills have "Rule" on each line. Payloads, and Copilot's prompts, begin with a tag. */
function withoutProse(key, value) {
  if (["tools", "systemPrompt", "base_instructions", "inputSchema"].includes(key)) return undefined;
  const isOurs =
    /Rule \d+ of |^<(available-skills|skill|pin|task-state|user-words|current_datetime)\b/;
  const isProse = typeof value === "string" && value.length > 200 && !isOurs.test(value);
  if (!isProse || !/\s/.test(value)) return value;
  // Gemini CLI joins the first prompt to its own opening.
  const prompt = /^<session_context>[^]*?(<\/session_context>[^]*)/.exec(value)?.[1];
  return `${value.slice(0, 60)}[...]${prompt ?? ""}`;
}

function parsed(text) {
  try {
    return JSON.parse(text, withoutProse);
  } catch {
    return text;
  }
}

function* stepsOf(calls) {
  const known = new Map();
  for (const { time, args, input, env, files } of calls) {
    for (const [file, whole] of files) {
      const before = known.get(file) ?? "";
      const text = file.endsWith(".jsonl") ? whole.slice(0, whole.lastIndexOf("\n") + 1) : whole;
      if (before.startsWith(text)) continue;
      known.set(file, text);
      if (!file.endsWith(".jsonl")) yield { file, text };
      else {
        for (const line of text.slice(before.length).trimEnd().split("\n"))
          yield { file, row: parsed(line) };
      }
    }
    const [, name, part] = args;
    yield {
      time,
      ...(name === "--part" ? { part: Number(part) } : { name }),
      input: parsed(input),
      env: Object.fromEntries(Object.entries(env).filter(([key]) => HOOK_VARIABLES.test(key))),
    };
  }
}

/**
 * `play(spy)` calls `spy(box, settingsFile)` once it has connected, and returns the sandbox. A host
 * without hooks returns a sandbox that has the lines to record as `recorded`.
 */
async function record(play) {
  let log;
  const spy = (box, settings) => {
    log = fs.mkdtempSync(join(box.root, "calls-"));
    const hook = join(BIN, "reprise-hook");
    const words = [process.execPath, join(SOURCE, "tests/hosts/record-hook.js"), log, hook];
    const script = `#!/bin/sh\nexec ${words.map((word) => `'${word}'`).join(" ")} "$@"\n`;
    const standIn = box.write(join(box.root, "spy/reprise-hook"), script, 0o755);
    box.write(settings, fs.readFileSync(settings, "utf8").replaceAll(hook, standIn));
  };
  const box = await play(spy);
  const skills = fs
    .readdirSync(box.home, { recursive: true })
    .filter((path) => path.endsWith("/SKILL.md") && !path.includes("/.system/"))
    .map((path) => join(box.home, path))
    .map((file) => ({ file, text: fs.readFileSync(file, "utf8") }));
  const anonymous = (text) =>
    text.replaceAll(box.root, "/sandbox").replaceAll(box.root.replaceAll("/", "-"), "-sandbox");
  const calls = (log ? fs.readdirSync(log).sort() : []).map((name) =>
    JSON.parse(anonymous(fs.readFileSync(join(log, name), "utf8"))),
  );
  const steps = box.recorded ?? [...skills, ...stepsOf(calls)];
  await box.close();
  return anonymous(steps.map((step) => `${JSON.stringify(step)}\n`).join(""));
}

for (const host of process.argv.slice(2)) {
  const { default: play } = await import(`./${host}/recorded.js`);
  fs.writeFileSync(join(SOURCE, "tests/hosts", host, "session.jsonl"), await record(play));
}
