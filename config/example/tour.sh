#!/usr/bin/env bash
# Takes an example session through a compaction, by the calls that an adapter would make.
# Usage: tour.sh PATH_TO_REPRISE
set -euo pipefail
reprise=$1
cd "$(dirname "$(readlink -f "$0")")"

directory=${PWD//\\/\\\\}
session='"session": {"host": "example", "id": "tour", "directory": "'${directory//\"/\\\"}'"}'

step() { printf '\n== %s\n' "$1"; }
call() { "$reprise" call "$1" "{$session${2:+, $2}}"; }

"$reprise" forget example:tour >/dev/null 2>&1 || true

step "The first message gets the catalog"
call session.message '"key": "m1"'

step "The model loads a skill, and the context fills up"
call skills.load '"name": "commit-message"' >/dev/null
call session.usage '"input_tokens": 181000, "output_tokens": 900'

step "The replay"
"$reprise" preview example:tour

step "The host compacts, and takes that replay"
call session.compacted '"key": "c1"' >/dev/null
call session.usage '"input_tokens": 24000, "output_tokens": 300' >/dev/null
"$reprise" history example:tour

step "Status"
"$reprise" status

printf '\nThe daemon is still running. "%s stop" ends it, and "forget tour" removes the example.\n' \
  "$reprise"
