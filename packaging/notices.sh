#!/usr/bin/env bash
# Prints the notices of the libraries that are inside the programs, from Debian's packages of them.
# Usage: notices.sh BUILD
set -euo pipefail
compiler=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$1/CMakeCache.txt")

library_files() {
  local name
  for name in c stdc++ boost_json yaml yaml-cpp sqlite3 stemmer md pcre2-8 utf8proc; do
    realpath "$("$compiler" -print-file-name="lib$name.a")"
  done
  printf '/usr/include/%s\n' boost/asio.hpp fmt/format.h toml++/toml.h CLI/CLI.hpp
}

section() { printf '\n\n======== %s ========\n\n' "$1"; }

cat <<'TEXT'
Reprise's programs contain code of the libraries below. Each is named by the Debian package that it
came from, and by the source package and version that hold its source code.

The GNU C Library is under the GNU Lesser General Public License. To use Reprise with another
version of it, build Reprise from its source with `./dev install`, or `./dev package`.
TEXT

packages=$(library_files | xargs -d '\n' dpkg-query --search | cut -d : -f 1 | sort -u)
notices=()
for package in $packages; do
  # shellcheck disable=SC2016
  section "$(dpkg-query --show --showformat '${Package}, from ${source:Package} ${source:Version}\n' \
    "$package" | head -n 1)"
  notices+=("/usr/share/doc/$package/copyright")
  cat "${notices[-1]}"
done

# Those files point to the usual licences, and do not repeat them.
for licence in /usr/share/common-licenses/*; do
  grep -qE "$licence([^-.[:alnum:]]|\.?$|\.[^0-9])" "${notices[@]}" || continue
  section "$licence"
  cat "$licence"
done
