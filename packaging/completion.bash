# Completion of @PROGRAM@ for bash. The rows come from its help: COMMAND|WORD|TAKES|MEANING.

_@NAME@_rows=(
@ROWS@
)

# Sets `takes` for a word of `command`. Fails if it has no such word.
_@NAME@_find() {
	local row
	for row in "${_@NAME@_rows[@]}"; do
		[[ $row == "$command|$1|"* ]] || continue
		takes=${row#*|*|}
		takes=${takes%%|*}
		return 0
	done
	return 1
}

_@NAME@_offer() {
	local word
	while IFS= read -r word; do
		COMPREPLY+=("$word")
	done < <(compgen "$@" -- "$current")
}

_@NAME@() {
	local current=$2 command='' takes='' ended='' operands=0 word row i
	COMPREPLY=()
	for ((i = 1; i < COMP_CWORD; i++)); do
		word=${COMP_WORDS[i]}
		if [[ -n $takes ]]; then
			[[ $word == = ]] || takes=
		elif [[ $word == -- ]]; then
			ended=1
		elif [[ -z $ended && $word == -* ]]; then
			_@NAME@_find "$word"
		elif [[ -z $command ]]; then
			command=$word
		else
			operands=$((operands + 1))
		fi
	done
	if [[ -z $takes && -z $ended && ($current == -* || -z $command) ]]; then
		for row in "${_@NAME@_rows[@]}"; do
			[[ $row == "$command|"[!*]* ]] || continue
			row=${row#*|}
			takes+=" ${row%%|*}"
		done
	elif [[ -z $takes ]]; then
		_@NAME@_find '*'
	fi
	[[ $takes == :command && $operands -gt 0 ]] && takes=:file
	# The bash of macOS has no compopt.
	[[ $takes == :f* ]] && compopt -o filenames 2>/dev/null
	case $takes in
	:file) _@NAME@_offer -f ;;
	:folder) _@NAME@_offer -d ;;
	:command) _@NAME@_offer -c ;;
	:setting) ((operands)) || _@NAME@_offer -W "$(@PROGRAM@ config 2>/dev/null | cut -d ' ' -f 1)" ;;
	:text) ;;
	*) _@NAME@_offer -W "$takes" ;;
	esac
	return 0
}

complete -F _@NAME@ @PROGRAM@
