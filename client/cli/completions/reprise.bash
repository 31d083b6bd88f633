# Completes reprise in bash. tests/install/manual.test.js holds it to `reprise --help`.
_reprise() {
  local word=$2 previous=$3 hosts="@hosts@"
  local each command="" options operands=""
  for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $each != -* ]]; then
      command=$each
      break
    fi
  done

  case $command in
    "")
      options="--json --version"
      operands="status watch sessions show history preview audit compact skills unload forget pin pins
        unpin usage statusline recall continue mcp connect disconnect doctor call stop"
      ;;
    status | show | preview | audit | compact | doctor | call | stop) options="--json" ;;
    sessions) options="--json --here --host --limit" ;;
    history) options="--json --summary --compaction --epoch" ;;
    usage) options="--json --since" ;;
    skills) options="--json --host --warnings" ;;
    forget) options="--json --matching --yes" ;;
    recall) options="--json --session --project --all --since --around" ;;
    continue) options="--json --to --print --cancel" ;;
    mcp) options="--host" ;;
    unload) options="--json --session" ;;
    pins | unpin) options="--json --session --global --shared" ;;
    pin) options="--json --file --name --session --global --shared --before-command --before-edit --block" ;;
    connect) options="--yes --dry-run --no-mcp --allow-recall --statusline" operands=$hosts ;;
    disconnect) options="--dry-run" operands=$hosts ;;
    *) options="" ;;
  esac

  COMPREPLY=()
  case $previous in
    --file) compopt -o default ;;
    --host | --to) mapfile -t COMPREPLY < <(compgen -W "$hosts" -- "$word") ;;
    --around | --before-* | --compaction | --epoch | --limit | --matching | --name | --session | --since) ;;
    *)
      if [[ $word == -* ]]; then operands="--help $options"; fi
      mapfile -t COMPREPLY < <(compgen -W "$operands" -- "$word")
      ;;
  esac
}

complete -F _reprise reprise
