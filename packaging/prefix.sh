#!/usr/bin/env bash
# Puts a finished build into a prefix, and takes it out again, for ./dev install and uninstall.
# Usage: prefix.sh check PREFIX | install PREFIX BUILD | uninstall PREFIX
# It keeps to bash 3.2 and to options that BSD's tools have too, for macOS.
set -euo pipefail
prefix=$2
reprise=$prefix/bin/reprise
units=$prefix/share/systemd/user
# What was installed, as paths below the prefix, with a slash after each folder that was made. It is
# kept in the prefix, so that any checkout can upgrade or uninstall.
manifest=/share/reprise/installed-files

warn() { echo "dev: $*" >&2; }
fail() { warn "$@" && exit 1; }

check() {
  # CMake would split the one and turn the other into a slash.
  [[ $prefix != *[\;\\]* ]] || fail "a prefix cannot have ; or \\ in it"
  local folder=$prefix
  while [[ ! -e $folder ]]; do folder=$(dirname "$folder"); done
  [[ -d $folder && -w $folder ]] ||
    fail "cannot write into $folder; name another prefix, or use sudo"
}

# Removes the manifest's entries on stdin. A folder stays if something else has been put in it.
remove_entries() {
  local entry
  LC_ALL=C sort -r | while IFS= read -r entry; do
    if [[ $entry != */ ]]; then
      rm -f "$prefix$entry"
    elif [[ -d $prefix$entry && ! -L $prefix${entry%/} && -z $(ls -A "$prefix$entry") ]]; then
      rmdir "$prefix$entry"
    fi
  done
}

# By a rename, so that a running daemon keeps its file and no hook starts half a program.
replace_file() {
  [[ ! -d $2 ]] || fail "$2 is a folder, where a file belongs; remove it"
  cp "$1" "$2.new-$$"
  mv -f "$2.new-$$" "$2"
}

# As the manifest has them: each folder before what is in it.
entries_of() {
  (cd "$1" && find . -type d | sed 's|$|/|' && find . ! -type d) | cut -c 2-
}

# Makes the prefix hold the tree $1 in place of what was installed before.
copy_tree() {
  local tree=$1 earlier="" entry
  if [[ -e $prefix$manifest ]]; then earlier=$(<"$prefix$manifest"); fi
  touch "$tree$manifest"
  entries_of "$tree" | while IFS= read -r entry; do
    if [[ $entry != */ || ! -d $prefix$entry ]] || grep -qxF "$entry" <<<"$earlier"; then
      echo "$entry"
    fi
  done >"$tree$manifest"

  # The manifest goes first, so that an install that fails halfway can be undone.
  mkdir -p "$(dirname "$prefix$manifest")"
  replace_file "$tree$manifest" "$prefix$manifest"
  comm -23 <(sort <<<"$earlier") <(sort "$tree$manifest") | sed '/^$/d' | remove_entries
  while IFS= read -r entry; do
    if [[ $entry == */ ]]; then
      mkdir -p "$prefix$entry"
    else
      replace_file "$tree$entry" "$prefix$entry"
    fi
  done <"$tree$manifest"
}

systemd_runs() { systemctl --user show-environment &>/dev/null; }

enable_socket() {
  # Links to another prefix would be in the way. This fails if there are no such units yet.
  systemctl --user disable reprise.socket reprise.service &>/dev/null || true
  # By their paths, as the prefix may be outside the folders that systemd searches.
  systemctl --user --quiet link "$units/reprise.service" &&
    systemctl --user --quiet enable "$units/reprise.socket" &&
    systemctl --user start reprise.socket
}

# The socket of another installation, such as the .deb, is left as it is.
disable_socket() {
  local link=${XDG_CONFIG_HOME:-$HOME/.config}/systemd/user/sockets.target.wants/reprise.socket
  [[ $link -ef $units/reprise.socket ]] || return 0
  if systemd_runs; then systemctl --user stop reprise.socket reprise.service || return; fi
  systemctl --user --quiet disable reprise.socket reprise.service
}

stop_daemon() {
  "$reprise" stop >/dev/null || warn "could not stop the daemon, so the old one may still run"
}

# Asked now, since the program that can take the hooks out is about to go.
offer_disconnect() {
  local plan answer
  if ! plan=$("$reprise" disconnect --dry-run); then
    warn "could not check your agents; remove any hook that names reprise-hook from their settings"
    return
  fi
  grep -v -e '^ ' -e ' is not connected\.$' <<<"$plan" || return 0
  printf 'These agents use Reprise. Disconnect them? [Y/n] '
  read -r answer || fail "no answer, so nothing was removed; run \`reprise disconnect\` first"
  if [[ $answer == [nN]* ]]; then
    echo "Their hooks stay, and do nothing unless they name another installation."
  else
    "$reprise" disconnect
  fi
}

install() {
  stage=$(mktemp -d)
  trap 'rm -rf "$stage"' EXIT
  umask 022
  DESTDIR=$stage cmake --install "$1" --prefix "$prefix" >/dev/null
  copy_tree "$stage$prefix"
  echo "Installed $("$reprise" --version) in $prefix."

  # After an upgrade, the next client starts the new one.
  stop_daemon
  if ! systemd_runs; then
    echo "systemd does not run for this user, so the first client starts the daemon."
  elif enable_socket; then
    echo "Enabled reprise.socket, so systemd starts the daemon."
  else
    disable_socket || true
    warn "could not enable reprise.socket, so the first client starts the daemon"
  fi

  local found command=reprise
  found=$(command -v reprise || true)
  if [[ ! $found -ef $reprise ]]; then
    echo "$prefix/bin is not on your PATH${found:+, or comes after $found}. Add it at the front."
    printf -v command %q "$reprise"
  fi
  echo "Reprise stores your messages, failed commands' errors and subagents' conclusions, with" \
    "credentials masked. 0.1.0 did not; replay.user_words = false keeps your messages out."
  echo "To set up your agents, run: $command connect"
}

uninstall() {
  [[ -e $prefix$manifest ]] || fail "./dev install has put nothing in $prefix; name the prefix"
  check
  offer_disconnect
  disable_socket || warn "could not disable reprise.socket"
  stop_daemon
  remove_entries <<<"$(<"$prefix$manifest")"
  echo "Removed Reprise from $prefix. Your data stays in" \
    "${XDG_STATE_HOME:-$HOME/.local/state}/reprise and ${XDG_CONFIG_HOME:-$HOME/.config}/reprise."
}

case $1 in
  check) check ;;
  install) install "$3" ;;
  uninstall) uninstall ;;
  *) fail "unknown action $1" ;;
esac
