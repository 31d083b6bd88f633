#!/usr/bin/env bash
# Makes the two packages that work from any folder of any Linux: the archive, and the cp "$here/README.md" "$tree"
npm package.
# Usage: relocatable.sh BUILD OUTPUT_FOLDER
set -euo pipefail
here=$(dirname "$0")
build=$1
output=$(realpath "$2")
umask 022

cmake --build "$build" --target reprise_static_programs >/dev/null
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
name=reprise-$version-linux-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
tree=$stage/$name

DESTDIR=$stage cmake --install "$build" --prefix "/$name" >/dev/null
# The C++ client suits only the Boost that it was built with.
rm -r "${tree:?}"/{include,lib*}
cp "$build"/bin-static/* "$tree/bin"
# %Y is the folder that a linked unit really is in.
sed -i 's|^ExecStart=.*|ExecStart="%Y/../../../bin/reprised"|' "$tree/share/systemd/user/reprise.service"
mkdir -p "$tree/share/doc/reprise"
"$here/notices.sh" "$build" >"$tree/share/doc/reprise/THIRD-PARTY-NOTICES"
cp "$here/README.md" "$tree/share/doc/reprise"
chmod -R u=rwX,go=rX "$tree"
# No folders, so that unpacking into ~/.local neither opens up a private one nor replaces a symlink.
(cd "$stage" && find "$name" -type f | sort |
  tar --create --gzip --file "$output/$name.tar.gz" --owner=0 --group=0 --files-from=-)

# One package for each platform. npm links its commands to the programs themselves.
sed -e "s/@version@/$version/" -e "s/@os@/linux/" -e "s/@cpu@/$(node --print process.arch)/" \
  "$here/package.json.in" >"$tree/package.json"
npm pack "$tree" --pack-destination "$output" --ignore-scripts --loglevel=warn >/dev/null
