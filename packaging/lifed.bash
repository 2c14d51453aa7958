# shellcheck shell=bash
# Completion for lifed. Options come from its own help, and commands from the daemon if one answers.

_lifed() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
  local subcommand=${COMP_WORDS[1]} help
  if ((COMP_CWORD == 1)); then
    choices='serve cli run worker backup restore --help --version'
  else
    help=$("$1" "$subcommand" --help 2>/dev/null)
    if [[ $word == -* ]]; then
      choices=$(grep -oE -- '--[a-z-]+' <<<"$help" | sort -u)
    elif [[ $before == --* ]]; then
      choices=$(sed -n "s/^ *$before TEXT:{\([^}]*\)}.*/\1/p" <<<"$help" | tr , ' ')
    elif [[ $subcommand == cli && $before == cli ]]; then
      choices="watch $("$1" cli help 2>/dev/null | awk '/^ / { print $1 }')"
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _lifed lifed
