# Completion of @PROGRAM@ for fish. The rows come from its help: COMMAND|WORD|TAKES|MEANING.

# Prints the words before the cursor from the command on.
function __@NAME@_words
	set -l words (commandline -opc)
	set -e words[1]
	while test "$words[1]" = -C
		set -e words[1..2]
	end
	string join \n -- $words
end

function __@NAME@_in
	set -l words (__@NAME@_words | string match -v -- '-*')
	test "$words[1]" = "$argv[1]"
end

function __@NAME@_add
	complete -c @PROGRAM@ -f
	for row in $argv
		set -l fields (string split -m 3 '|' -- $row)
		set -l how -c @PROGRAM@ -n "__@NAME@_in $fields[1]"
		test -n "$fields[4]"; and set -a how -d $fields[4]
		switch $fields[2]
			case '--*'
				set -a how -l (string sub -s 3 -- $fields[2])
			case '-*'
				set -a how -s (string sub -s 2 -- $fields[2])
			case '\*'
			case '*'
				set -a how -a $fields[2]
		end
		test -n "$fields[3]" -a "$fields[2]" != '*'; and set -a how -r
		switch $fields[3]
			case :file
				complete $how -F
			case :folder
				complete $how -f -a '(__fish_complete_directories)'
			case :command
				complete $how -a '(__fish_complete_subcommand --fcs-skip=2)'
			case :setting
				complete $how -a '(@PROGRAM@ config 2>/dev/null | string replace -r " +\S+ +" \t)'
			case :text ''
				complete $how -f
			case '*'
				complete $how -f -a $fields[3]
		end
	end
end

__@NAME@_add \
@ROWS@

