// Holds the installed man pages and completions to what `reprise --help` says.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { SOURCE } from "../support/sandbox.js";
import { User } from "./user.js";

const distinct = (words) => [...new Set(words)].sort();
const captures = (text, pattern) => distinct([...text.matchAll(pattern)].map(([, found]) => found));
const optionsIn = (text) => captures(text, /(--[a-z-]+)/g);

/** The options of each command and of "", the program itself; and the hosts. */
async function interfaceOf(user) {
  const commands = captures(await user.reprise("--help"), /^ {2}([a-z]+) {2}/gm);
  assert.ok(commands.includes("status"));
  const options = {};
  for (const command of ["", ...commands]) {
    options[command] = optionsIn(await user.reprise(...[command, "--help"].filter(Boolean)));
  }
  const { stderr } = await user.run("reprise", ["disconnect", "--dry-run", "?"]);
  return { commands, options, hosts: /hosts are: (.*);/.exec(stderr)[1].split(", ").sort() };
}

/** For each shell, a command that prints the offers for each line that follows, and then ".". */
const shells = (share) => ({
  bash: [
    "bash",
    "-c",
    `source "$0"
     for line; do
       IFS=' ' read -ra COMP_WORDS <<<"$line"
       [[ $line == *' ' ]] && COMP_WORDS+=('')
       COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
       $(complete -p reprise | cut -d' ' -f3) reprise "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"
       printf '%s\n' "\${COMPREPLY[@]}" .
     done`,
    `${share}/bash-completion/completions/reprise`,
  ],
  fish: [
    "env",
    `XDG_DATA_DIRS=${share}`,
    "fish",
    "-c",
    "for line in $argv; complete --do-complete $line; echo .; end",
  ],
  zsh: [
    "env",
    `COMPLETIONS=${share}/zsh/site-functions`,
    "zsh",
    "-f",
    join(SOURCE, "tests/install/complete.zsh"),
  ],
});

test("the manual of the command line", async (t) => {
  const user = new User(t);
  await user.installBuild();
  const { commands, options, hosts } = await interfaceOf(user);

  await t.test("man finds a page for each program, and reprise(1) has every option", async () => {
    const man = async (program) => {
      const env = { MANWIDTH: "200" };
      const { code, stdout, stderr } = await user.run("man", ["--warnings", program], { env });
      assert.deepEqual([code, stderr], [0, ""]);
      return stdout;
    };
    for (const program of ["reprise-hook", "reprised"])
      assert.match(await man(program), /SYNOPSIS/);

    const page = await man("reprise");
    const section = (title) => page.split(/^(?=[A-Z])/m).find((text) => text.startsWith(title));
    const documented = { "": optionsIn(section("OPTIONS")) };
    for (const [line, command] of section("COMMANDS").matchAll(/^ {7}([a-z]+).*/gm)) {
      documented[command] = optionsIn(`${line} --help`);
    }
    assert.deepEqual(documented, options);
    for (const host of hosts) assert.ok(page.includes(host), host);
  });

  const expected = {
    "reprise ": commands,
    "reprise --json ": commands,
    "reprise connect ": hosts,
    "reprise sessions --host ": hosts,
  };
  for (const [command, list] of Object.entries(options)) {
    expected[`reprise ${command} --`.replace("  ", " ")] = list;
  }
  for (const [shell, [program, ...args]] of Object.entries(shells(join(user.prefix, "share")))) {
    await t.test(`${shell} completes exactly the commands, options and hosts`, async () => {
      const lines = Object.keys(expected);
      const { code, stdout, stderr } = await user.run(program, [...args, ...lines]);
      assert.equal(code, 0, stderr);
      const lists = stdout.split(/^\.\n/m);
      const offered = lines.map((line, index) => [line, captures(lists[index], /^([\w-]+)/gm)]);
      assert.deepEqual(Object.fromEntries(offered), expected);
    });
  }
});
