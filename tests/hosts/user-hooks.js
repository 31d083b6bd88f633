// Hooks of a user's own, whose effect must hold beside Reprise's.

/** Settings by which one blocks each prompt with "BLOCKED", and one makes the first turn go on. */
export function writeBlockingHooks(box, promptEvent, stopEvent) {
  const group = (name, script) => {
    const command = box.write(`../${name}.sh`, `#!/bin/sh\n${script}\n`, 0o755);
    return [{ hooks: [{ type: "command", command }] }];
  };
  return {
    [promptEvent]: group("block", "grep -q BLOCKED || exit 0\necho Refused >&2\nexit 2"),
    [stopEvent]: group("stop", 'mkdir "$0.ran" || exit 0\necho "A hook says: test it" >&2\nexit 2'),
  };
}
