#compdef reprise
# Completes reprise in zsh. tests/install/manual.test.js holds it to `reprise --help`.

local curcontext=$curcontext state state_descr line
local -A opt_args
local hosts='(@hosts@)'
local help='--help[show the options]' json='--json[print JSON]'
local session='--session=[for this session]:session id: '
local global='--global[for all projects]'
local shared='--shared[for all who work in this repository]'
local dry_run='--dry-run[only show what would change]'
local -a specs commands=(
  'status:the daemon, recent sessions and problems'
  'watch:a live view of all sessions'
  'sessions:list sessions, latest first'
  'show:one session in full'
  'history:what each compaction replayed and left out'
  'usage:tokens and compactions in total'
  'statusline:one short line, for a status line'
  'preview:what a compaction would replay now'
  'audit:what a transcript would have replayed'
  'compact:summarize stdin, print the new context'
  'skills:the skills of this directory'
  'unload:stop restoring a skill in a session'
  'forget:delete all that is stored of a session'
  'pin:keep a rule or a plan, word for word'
  'pins:list the pins'
  'unpin:remove a pin'
  'recall:search all that a session saw'
  'continue:go on with the work in any agent'
  'mcp:serve skills and pins over MCP'
  'connect:set agents up to use Reprise'
  'disconnect:undo connect'
  'doctor:check all that a replay depends on'
  'call:send one JSON-RPC call'
  'stop:stop the daemon'
)

_arguments -C $help $json '--version[print the version]' \
  ':command:{_describe command commands}' '*::argument:->arguments' && return
[[ $state == arguments ]] || return

case $words[1] in
  status | doctor | stop) specs=($json) ;;
  show | preview | compact) specs=($json ':session id: ') ;;
  audit) specs=($json ':transcript:_files') ;;
  forget) specs=($json '--yes[do not ask]' '--matching=[only what has this text]:text: ' ':session id: ') ;;
  recall)
    specs=($json $session '--project[all sessions of this repository]'
      '--all[all sessions of all projects]' '--since=[a day, or a span such as 7d]:time: '
      '--around=[read more at this place]:place: ' '*:query: ') ;;
  continue)
    specs=($json "--to=[keep it for this host]:host:$hosts" '--print[print it, for any other tool]'
      '--cancel[withdraw the work that waits]' ':session id: ') ;;
  mcp) specs=("--host=[the host that starts it]:host:$hosts") ;;
  sessions)
    specs=($json '--here[only those of this project]'
      "--host=[only those of this host]:host:$hosts" '--limit=[how many at most]:number: ') ;;
  history)
    specs=($json '--summary[print the latest stored summary]'
      '--compaction=[only the one with this number]:number: '
      '--epoch=[only the compaction that began this epoch]:epoch: ' ':session id: ') ;;
  usage) specs=($json '--since=[a day, or a span such as 7d]:time: ') ;;
  skills)
    specs=($json "--host=[apply this host's settings]:host:$hosts"
      '--warnings[say what is irregular in each file]' ':query: ') ;;
  unload) specs=($json $session ':skill: ') ;;
  pin)
    specs=($json $session $global $shared '--file=[a file, read afresh at each compaction]:file:_files'
      '*--before-command=[hold a command that matches]:pattern: '
      '*--before-edit=[hold an edit of a path that matches]:pattern: '
      '--block[refuse such a call each time]'
      '--name=[replace the pin of that name]:name: ' ':text: ') ;;
  pins) specs=($json $session $global $shared) ;;
  unpin) specs=($json $session $global $shared ':name: ') ;;
  connect)
    specs=('--yes[do not ask]' '--no-mcp[without the MCP server]'
      '--allow-recall[let the model use recall unasked]'
      '--statusline[with the status line]' $dry_run "*:host:$hosts") ;;
  disconnect) specs=($dry_run "*:host:$hosts") ;;
  call) specs=($json ':method: ' ':parameters as JSON: ') ;;
esac
_arguments $help $specs
