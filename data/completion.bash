# Completion for heatline and heatline-cli, which takes commands and options from their --help.

_heatline_help() {
  LC_ALL=C "$@" --help 2>/dev/null
}

_heatline_commands() {
  sed -nE 's/^  ([a-z]+)  .*/\1/p' <<<"$1"
}

_heatline() {
  # shellcheck disable=SC2034 # _init_completion sets them all
  local cur prev words cword split
  _init_completion -s || return

  local command=("$1") help word
  __expand_tilde_by_ref 'command[0]'
  help=$(_heatline_help "${command[@]}")
  for word in "${words[@]:1:cword-1}"; do
    _heatline_commands "$help" | grep -qxF -- "$word" || break
    command+=("$word")
    help=$(_heatline_help "${command[@]}")
  done

  local choices value=
  if [[ $prev =~ ^-[a-z-]+$ && $help =~ [[:space:]]$prev(, --[a-z-]+)?=([A-Z]+) ]]; then
    value=${BASH_REMATCH[2]}
  fi
  case $value in
    DIR) _filedir -d; return ;;
    FILE | OUT | PATH) _filedir; return ;;
    ?*) return ;;
  esac

  if [[ $cur == -* ]]; then
    choices="--help $(sed -nE 's/^  (-., )?(--[a-z-]+=?).*/\2/p' <<<"$help")"
  else
    choices=$(_heatline_commands "$help")
  fi
  if [[ -z $choices ]]; then
    _filedir
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur" | sort -u)
  if [[ ${COMPREPLY[0]-} == *= ]]; then
    compopt -o nospace
  fi
}

complete -F _heatline heatline heatline-cli
