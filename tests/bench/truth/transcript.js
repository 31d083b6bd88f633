// Reads what happened in a transcript of Claude Code or Codex, with no help from the product.

/**
 * Each thing has its `row`, counted from 1.
 * - runs: shell commands, with `output`, and `exit` where that is known.
 * - requests: what the user typed. `cutAt` is the row at which its turn was stopped or failed.
 * - decisions: what the user said elsewhere, such as in a dialog.
 * - compactions: only their rows.
 */
export function readSession(lines) {
  const session = { runs: [], requests: [], decisions: [], compactions: [], calls: new Map() };
  lines.forEach((line, index) => {
    const record = parsed(line);
    if (record?.payload) readCodexRow(session, record, index + 1);
    else if (record && !record.isSidechain) readClaudeRow(session, record, index + 1);
  });
  return session;
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function textOf(content) {
  if (!Array.isArray(content)) return String(content ?? "");
  return content.map((part) => part.text ?? "").join("\n");
}

function cutOff(session, row) {
  const request = session.requests.at(-1);
  if (request) request.cutAt ??= row;
}

function readClaudeRow(session, record, row) {
  const content = record.message?.content;
  const parts = Array.isArray(content) ? content : [];
  if (record.subtype === "compact_boundary") session.compactions.push(row);
  if (record.isApiErrorMessage) cutOff(session, row);
  // After an error, the host may try again by itself.
  else if (record.type === "assistant" && record.message?.model !== "<synthetic>")
    delete session.requests.at(-1)?.cutAt;
  for (const part of parts) {
    if (part.type === "tool_use" && part.name === "Bash" && !part.input?.run_in_background)
      session.calls.set(part.id, String(part.input?.command));
    if (part.type === "tool_result") readClaudeResult(session, part, row);
  }
  for (const answer of Object.values(record.toolUseResult?.answers ?? {}))
    session.decisions.push({ row, text: String(answer) });
  if (record.type !== "user" || parts.some((part) => part.type === "tool_result")) return;
  const text = textOf(content).trim();
  const command = /^<bash-input>(.*)<\/bash-input>/s.exec(text);
  if (command) session.decisions.push({ row, text: command[1] });
  else if (text.startsWith("[Request interrupted")) cutOff(session, row);
  else if (!record.isMeta && !record.isCompactSummary) session.requests.push({ row, text });
}

function readClaudeResult(session, result, row) {
  const output = textOf(result.content);
  const refusal = /^The user doesn't want to proceed(?:.*the user said:\n(.+))?/s.exec(output);
  // Of a dialog that the user has left, all but the answers is the host's text.
  const said = refusal?.[1]?.startsWith("The user wants to clarify")
    ? output.match(/(?<=^ {2}Answer: ).+/gm)
    : refusal?.[1]?.split("\n\nNote: ", 1);
  for (const text of said ?? []) session.decisions.push({ row, text });
  const command = session.calls.get(result.tool_use_id);
  if (command === undefined || refusal) return;
  const exit = result.is_error ? /^Exit code (\d+)/.exec(output)?.[1] : 0;
  session.runs.push({ row, command, output, exit: exit === undefined ? exit : Number(exit) });
}

function readCodexRow(session, { type, payload }, row) {
  if (type === "compacted") session.compactions.push(row);
  if (payload.type === "user_message") session.requests.push({ row, text: payload.message.trim() });
  if (payload.type === "turn_aborted" || payload.type === "error") cutOff(session, row);
  if (payload.type === "function_call") {
    const input = parsed(payload.arguments) ?? {};
    const command = input.cmd ?? input.command;
    // A command that takes long goes on in later calls, which name its process.
    const run = command ? { command: [command].flat().join(" "), output: "" } : undefined;
    session.calls.set(payload.call_id, run ?? session.calls.get(input.session_id));
  }
  if (payload.type !== "function_call_output") return;
  const output = textOf(payload.output);
  for (const { answers } of Object.values(parsed(output)?.answers ?? {}))
    for (const text of answers ?? [])
      session.decisions.push({ row, text: text.replace(/^user_note: /, "") });
  const run = session.calls.get(payload.call_id);
  if (!run) return;
  const [head, ...rest] = output.split("\nOutput:\n");
  run.output += rest.join("\n");
  const process = /running with session ID (\d+)/.exec(head);
  const exit = /(?:exited with code|Exit code:) (\d+)/.exec(head);
  if (process) session.calls.set(Number(process[1]), run);
  else if (exit) session.runs.push({ ...run, row, exit: Number(exit[1]) });
}
