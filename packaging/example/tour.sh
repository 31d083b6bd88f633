#!/usr/bin/env bash
# Takes an example session through a compaction, by the calls that an adapter would make. It has a
# home and a daemon of its own, and removes both.
# Usage: tour.sh PATH_TO_REPRISE
set -euo pipefail
program=$1
home=$(cd "$(mktemp -d /tmp/reprise-tour.XXXXXX)" && pwd -P)

reprise() {
  env -i HOME="$home" XDG_RUNTIME_DIR="$home" PATH="$PATH" TERM="${TERM:-dumb}" \
    NO_COLOR="${NO_COLOR:-}" "$program" "$@"
}
trap 'reprise stop >/dev/null; rm -rf "$home"' EXIT

cp -R "$(dirname "$0")" "$home/shop"
cd "$home/shop"
session='"session": {"host": "example", "id": "tour", "directory": "'$PWD'"}'
call() { reprise call "$1" "{$session, $2}" >"$home/answer"; }
part() { printf '\n== %s\n\n' "$1"; }
say() {
  call session.message "\"words\": \"$1\""
  echo "You:    $1"
}

part "A session begins"
say "Fix the rounding of prices."
call skills.load '"name": "commit-message"'
echo "Agent:  loads the skill commit-message."
say "pin: Never push to main."
say "Wait for my go-ahead before you commit."
call session.activity '"commands": [{"command": "make test", "failed": true, "exit": 2,
  "error": "price_test.c:41: error: expected 9.99, got 10.00"}]'
echo "Agent:  runs make test, which fails."

part "The context is full, and the agent's host compacts it"
call session.usage '"input_tokens": 181000, "output_tokens": 900'
echo "The summary says: \"The user wants prices fixed.\" The skill, the rule, your"
echo "request to wait and the error are gone."

part "Reprise puts this into the very next request"
reprise preview tour | sed -e '/^--- /d' -e '/^A compaction now/,$d' | fold -s -w 76 |
  sed 's/^./    &/'

part "You see one line"
call session.compacted '"key": "first"'
sed -n 's/.*"announcement":"\([^"]*\)".*/\1/p' "$home/answer" | fold -s -w 80

part "And \`reprise history\` has the details"
call session.usage '"input_tokens": 24000, "output_tokens": 300'
reprise history tour

printf '\nNothing of this example is kept. To use Reprise: ./dev install, reprise connect.\n'
