#!/usr/bin/env bash
# Gathers zig in FOLDER/zig, and what Reprise links on an arm64 Mac in FOLDER/macos.
# Usage: macos-libraries.sh FOLDER
set -euo pipefail
mkdir -p "$1"
cd "$1"
[[ ! -e complete ]] || exit 0
rm -rf zig macos sources
root=$PWD/macos
PATH=$PWD/zig/bin:$PATH
macos_version=13.3

from_conda_forge() {
  micromamba create --yes --override-channels --channel conda-forge "$@" &>conda.log ||
    { tail conda.log >&2 && exit 1; }
}

# Arguments: the program's name, and the line of shell that it is.
write_tool() {
  printf '#!/bin/sh\n%s\n' "$2" >"zig/bin/$1"
  chmod +x "zig/bin/$1"
}

# CMake and make want each of zig's commands as a program.
write_zig_tool() {
  write_tool "macos-$1" "exec \"$PWD/zig/bin/zig\" $* \"\$@\""
}

# Lets find_package(NAME) find any version. Arguments: NAME, and the CMake code that it runs.
write_package() {
  mkdir -p "$root/lib/cmake/$1"
  echo "$2" >"$root/lib/cmake/$1/$1Config.cmake"
  echo 'set(PACKAGE_VERSION_COMPATIBLE TRUE)' >"$root/lib/cmake/$1/$1ConfigVersion.cmake"
}

header_library() {
  echo "add_library($1 INTERFACE IMPORTED)"
  echo "target_include_directories($1 INTERFACE \"$root/include\")"
}

# Into sources/, with a list of its own, so that the system's apt is left as it is.
from_debian_sources() (
  mkdir -p sources/lists/partial
  cd sources
  # shellcheck disable=SC2016
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' 'Label: Debian' 'Component: main' | sort -u >sources.list
  apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
  "${apt[@]}" update
  "${apt[@]}" source "$@" >/dev/null
)

# Builds and installs the library whose source is in the current folder.
configure_and_install() {
  # Its probes print errors that mean nothing. config.log has any that matter.
  ./configure --host=aarch64-apple-darwin --prefix="$root" --disable-shared \
    CC=macos-cc AR=macos-ar RANLIB=macos-ranlib STRIP=: CFLAGS=-w &>/dev/null ||
    { echo "could not configure; see $PWD/config.log" >&2 && exit 1; }
  make --silent --jobs="$(nproc)" install >/dev/null
}

from_conda_forge --prefix "$PWD/zig" zig=0.15
CONDA_OVERRIDE_OSX=$macos_version from_conda_forge --prefix "$root" --platform osx-arm64 \
  libboost-headers fmt libsqlite yaml yaml-cpp
write_zig_tool cc -target "aarch64-macos.$macos_version" -fno-sanitize=undefined
write_zig_tool c++ -target "aarch64-macos.$macos_version" -fno-sanitize=undefined
write_zig_tool ar
write_zig_tool ranlib
write_tool sw_vers "echo $macos_version" # CMake asks it what the linker can do.

# These are only headers, so Debian's serve.
cp -R /usr/include/CLI /usr/include/toml++ "$root/include"
write_package CLI11 "$(header_library CLI11::CLI11)"
write_package tomlplusplus "$(header_library tomlplusplus::tomlplusplus)"

# Boost.JSON's source is among its headers.
echo '#include <boost/json/src.hpp>' >boost_json.cpp
macos-c++ -std=c++20 -isystem "$root/include" -c boost_json.cpp -o boost_json.o
macos-ar rcs "$root/lib/libboost_json.a" boost_json.o
write_package Boost "$(header_library Boost::headers && header_library Boost::json)
target_link_libraries(Boost::json INTERFACE \"$root/lib/libboost_json.a\")"

# The smaller libraries are built from Debian's sources.
from_debian_sources snowball libmd pcre2 utf8proc
(
  cd sources/snowball-*/
  make --silent snowball # It runs here, and writes the stemmers in C.
  make --silent --old-file=snowball libstemmer.a CC=macos-cc AR=macos-ar CFLAGS=-w >/dev/null
  cp libstemmer.a "$root/lib"
  cp include/libstemmer.h "$root/include"
)
(
  cd sources/libmd-*/
  # Before version 1.1, it uses aliases, which macOS lacks, with any compiler but Microsoft's.
  sed -i 's/^#ifndef _MSC_VER$/#ifdef __ELF__/' src/local-link.h
  configure_and_install
)
(
  cd sources/pcre2-*/
  configure_and_install
)
(
  cd sources/utf8proc-*/
  make --silent libutf8proc.a CC=macos-cc AR=macos-ar CFLAGS=-w >/dev/null
  cp libutf8proc.a "$root/lib"
  cp utf8proc.h "$root/include"
)
touch complete
