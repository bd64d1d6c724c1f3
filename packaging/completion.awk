# Prints a shell's completion script: the file `template`, with what the help texts say in place
# of its line "@ROWS@". The first text is the program's, and any others are its commands'.
# Variables: template, program, hosts.
#
# Each row is "COMMAND|WORD|TAKES|MEANING", with no COMMAND for the program's own words. WORD is
# a command, an option, or "*" for the operands. TAKES is empty for a flag. Otherwise it is the
# words to offer, or one of :file :folder :command :setting :text.

# "a (the default), b or c" gives "a b c", and any other meaning nothing.
function choices(text) {
	gsub(/ \([^)]*\)/, "", text)
	if (text !~ /^[a-z]+(, [a-z]+)* or [a-z]+$/)
		return ""
	gsub(/,| or/, "", text)
	return text
}

function option_takes(placeholder, text) {
	if (placeholder == "" || placeholder ~ /^\[/)
		return ""
	if (placeholder == "HOST")
		return hosts
	if (placeholder == "PATH")
		return ":file"
	if (placeholder == "DIR")
		return ":folder"
	return choices(text) != "" ? choices(text) : ":text"
}

function operands_take(synopsis) {
	gsub(/--[a-z-]+ [A-Z]+/, "", synopsis)
	if (synopsis ~ /HOST/)
		return hosts
	if (synopsis ~ /PATH/)
		return ":file"
	if (synopsis ~ /COMMAND/)
		return ":command"
	return synopsis ~ /KEY/ ? ":setting" : ":text"
}

function print_row(command, word, takes, text) {
	printf "\t'%s|%s|%s|%s'%s\n", command, word, takes, replaced(text, "'", "'\\''"),
		template ~ /fish$/ ? " \\" : ""
}

function print_rows(    t, o, command) {
	for (t = 1; t <= texts; t++) {
		command = t > 1 ? name[t] : ""
		if (t > 1) {
			print_row("", command, "", summary[t])
			print_row(command, "*", operands_take(usage[t]), "")
		}
		for (o = 1; o <= options[t]; o++)
			print_row(command, flag[t, o], option_takes(value[t, o], meaning[t, o]), meaning[t, o])
		print_row(command, "--help", "", "print the help")
	}
}

END {
	while ((getline text <template) > 0)
		if (text == "@ROWS@")
			print_rows()
		else
			print replaced(replaced(text, "@PROGRAM@", program), "@NAME@", replaced(program, "-", "_"))
}
