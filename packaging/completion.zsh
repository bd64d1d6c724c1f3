#compdef @PROGRAM@
# The rows come from the help of @PROGRAM@: COMMAND|WORD|TAKES|MEANING.

local -a rows=(
@ROWS@
)

_@NAME@_settings() {
	local -a settings=(${(f)"$(@PROGRAM@ config 2>/dev/null | sed -E 's/ +[^ ]+ +/:/')"})
	_describe setting settings
}

_@NAME@_commands() {
	_describe command subcommands
}

_@NAME@_line() {
	[[ $words[1] == -- ]] && shift words && ((CURRENT--))
	_normal
}

_@NAME@_arguments() {
	local row action
	local -a fields specs subcommands
	for row in ${(M)rows:#$1\|*}; do
		fields=("${(@s:|:)row}")
		case $fields[3] in
		:file) action=_files ;;
		:folder) action='_files -/' ;;
		:text) action=' ' ;;
		*) action="($fields[3])" ;;
		esac
		case $fields[2]$fields[3] in
		\*:command) specs+=('*:::command:_@NAME@_line') ;;
		\*:setting) specs+=('1:setting:_@NAME@_settings' '*:value: ') ;;
		\**) specs+=("*:argument:$action") ;;
		-*) specs+=("*${fields[2]}[${fields[4]//]/\\]}]${fields[3]:+:value:$action}") ;;
		*) subcommands+=("$fields[2]:$fields[4]") ;;
		esac
	done
	(($#subcommands)) && specs+=('(-)1:command:_@NAME@_commands' '(-)*::argument:->command')
	_arguments -S $specs
	compstate[restore]= # the caller needs `words` as _arguments has left it
}

local context state state_descr line
local -A opt_args
local -i offered=$compstate[nmatches]
_@NAME@_arguments ''
[[ $state == command ]] && _@NAME@_arguments $words[1]
((compstate[nmatches] > offered))
