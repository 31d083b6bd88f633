// Sessions of Claude Code that are on the disk, and that no hook has reported.
import { Transcript } from "./claude-rows.js";
import { Tmux } from "./tmux.js";

export function onDisk(box, id, { directory = box.project, daysAgo = 1 } = {}) {
  const folder = `${box.home}/.claude/projects/${directory.replace(/\W/g, "-")}`;
  const transcript = new Transcript(box.write(`${folder}/${id}.jsonl`, ""), directory);
  transcript.time = Date.now() - daysAgo * 86_400_000;
  return transcript;
}

/** Runs `reprise` on a terminal, types `answer` to `question`, and returns the last screen. */
export async function answering(box, args, question, answer) {
  const tmux = new Tmux(box);
  await tmux.start(["sh", "-c", 'reprise "$@"; echo "exit $?"; exec sleep 600', "sh", ...args]);
  try {
    await tmux.shows(question);
    await tmux.run("send-keys", answer, "Enter");
    return await tmux.shows(/exit \d/);
  } finally {
    await tmux.stop();
  }
}
