# Completes reprise in fish. tests/install/manual.test.js holds it to `reprise --help`.

# Whether the command on the line is one of the arguments.
function __reprise_in
    set -l words (commandline -opc | string match -v -- '-*')
    set -q words[2]; and contains -- $words[2] $argv
end

set -l hosts @hosts@

complete -c reprise -f
complete -c reprise -l help -d 'Show the options'
complete -c reprise -n __fish_use_subcommand -l version -d 'Print the version'
complete -c reprise -n 'not __reprise_in watch statusline mcp connect disconnect' -l json -d 'Print JSON'

complete -c reprise -n __fish_use_subcommand -a status -d 'The daemon, recent sessions and problems'
complete -c reprise -n __fish_use_subcommand -a watch -d 'A live view of all sessions'
complete -c reprise -n __fish_use_subcommand -a sessions -d 'List sessions, latest first'
complete -c reprise -n __fish_use_subcommand -a show -d 'One session in full'
complete -c reprise -n __fish_use_subcommand -a history -d 'What each compaction replayed'
complete -c reprise -n __fish_use_subcommand -a usage -d 'Tokens and compactions in total'
complete -c reprise -n __fish_use_subcommand -a statusline -d 'One short line, for a status line'
complete -c reprise -n __fish_use_subcommand -a preview -d 'What a compaction would replay now'
complete -c reprise -n __fish_use_subcommand -a audit -d 'What a transcript would have replayed'
complete -c reprise -n '__reprise_in audit' -F
complete -c reprise -n __fish_use_subcommand -a compact -d 'Summarize stdin, print the new context'
complete -c reprise -n __fish_use_subcommand -a skills -d 'The skills of this directory'
complete -c reprise -n __fish_use_subcommand -a unload -d 'Stop restoring a skill in a session'
complete -c reprise -n __fish_use_subcommand -a forget -d 'Delete all that is stored of a session'
complete -c reprise -n __fish_use_subcommand -a pin -d 'Keep a rule or a plan, word for word'
complete -c reprise -n __fish_use_subcommand -a pins -d 'List the pins'
complete -c reprise -n __fish_use_subcommand -a unpin -d 'Remove a pin'
complete -c reprise -n __fish_use_subcommand -a recall -d 'Search all that a session saw'
complete -c reprise -n __fish_use_subcommand -a continue -d 'Go on with the work in any agent'
complete -c reprise -n __fish_use_subcommand -a mcp -d 'Serve skills and pins over MCP'
complete -c reprise -n __fish_use_subcommand -a connect -d 'Set agents up to use Reprise'
complete -c reprise -n __fish_use_subcommand -a disconnect -d 'Undo connect'
complete -c reprise -n __fish_use_subcommand -a doctor -d 'Check all that a replay depends on'
complete -c reprise -n __fish_use_subcommand -a call -d 'Send one JSON-RPC call'
complete -c reprise -n __fish_use_subcommand -a stop -d 'Stop the daemon'

complete -c reprise -n '__reprise_in sessions' -l here -d 'Only those of this project'
complete -c reprise -n '__reprise_in sessions' -l limit -x -d 'How many at most'
complete -c reprise -n '__reprise_in sessions skills mcp' -l host -x -a "$hosts" -d 'For this host'
complete -c reprise -n '__reprise_in history' -l summary -d 'Print the latest stored summary'
complete -c reprise -n '__reprise_in history' -l epoch -x -d 'Only this epoch'
complete -c reprise -n '__reprise_in history' -l compaction -x -d 'Only the one with this number'
complete -c reprise -n '__reprise_in usage recall' -l since -x -d 'A day, or a span such as 7d'
complete -c reprise -n '__reprise_in connect' -l statusline -d 'With the status line'
complete -c reprise -n '__reprise_in skills' -l warnings -d 'Say what is irregular in each file'
complete -c reprise -n '__reprise_in unload pin pins unpin recall' -l session -x -d 'For this session'
complete -c reprise -n '__reprise_in pin pins unpin' -l global -d 'For all projects'
complete -c reprise -n '__reprise_in pin pins unpin' -l shared -d 'For all who work in this repository'
complete -c reprise -n '__reprise_in pin' -l before-command -x -d 'Hold a command that matches'
complete -c reprise -n '__reprise_in pin' -l before-edit -x -d 'Hold an edit of a path that matches'
complete -c reprise -n '__reprise_in pin' -l block -d 'Refuse such a call each time'
complete -c reprise -n '__reprise_in pin' -l file -r -F -d 'A file, read afresh at each compaction'
complete -c reprise -n '__reprise_in pin' -l name -x -d 'Replace the pin of that name'
complete -c reprise -n '__reprise_in forget' -l matching -x -d 'Only what has this text'
complete -c reprise -n '__reprise_in recall' -l project -d 'All sessions of this repository'
complete -c reprise -n '__reprise_in recall' -l all -d 'All sessions of all projects'
complete -c reprise -n '__reprise_in recall' -l around -x -d 'Read more at this place'
complete -c reprise -n '__reprise_in continue' -l to -x -a "$hosts" -d 'Keep it for this host'
complete -c reprise -n '__reprise_in continue' -l print -d 'Print it, for any other tool'
complete -c reprise -n '__reprise_in continue' -l cancel -d 'Withdraw the work that waits'
complete -c reprise -n '__reprise_in connect' -l no-mcp -d 'Without the MCP server'
complete -c reprise -n '__reprise_in connect' -l allow-recall -d 'Let the model use recall unasked'
complete -c reprise -n '__reprise_in connect forget' -l yes -d 'Do not ask'
complete -c reprise -n '__reprise_in connect disconnect' -l dry-run -d 'Only show what would change'
complete -c reprise -n '__reprise_in connect disconnect' -a "$hosts"
