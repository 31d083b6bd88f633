# Prints what zsh offers for each line given as an argument, with "." after each list.
# Completion runs only in the line editor, so this types into a second zsh on a pseudo-terminal.
zmodload zsh/zpty
zpty editor zsh -f -i
zpty -w editor '
  fpath=($COMPLETIONS $fpath); autoload compinit; compinit -u -D
  compadd() {
    local -a found
    (( ${@[(I)-[ADO]]} )) || { builtin compadd -O found "$@"; print -rl -- $found >>offered }
    builtin compadd "$@"
  }
  offer() { zle complete-word; print . >>offered; zle kill-whole-line }
  zle -N offer; bindkey -e "^I" offer; unsetopt auto_list; print RE""ADY'
zpty -r editor screen '*READY*'
zpty -w editor "${(pj:\t:)@}"$'\t''print DO""NE'
zpty -r editor screen '*DONE*'
zpty -d editor
<offered
