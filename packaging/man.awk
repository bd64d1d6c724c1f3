# Prints a manual page. The first text is the program's, and any others are its commands'.
# Variables: program, about, version, date.

function roff(text) {
	text = replaced(replaced(text, "\\", "\\e"), "-", "\\-")
	text = replaced(replaced(text, "'", "\\(aq"), "~", "\\(ti")
	while (match(text, /`[^`]*`/))
		text = substr(text, 1, RSTART - 1) "\\fB" substr(text, RSTART + 1, RLENGTH - 2) "\\fR" \
			substr(text, RSTART + RLENGTH)
	return (text ~ /^\./ ? "\\&" : "") text
}

function print_block(t, b,    l) {
	if (kind[t, b] != "rows" && b > 1)
		print ".PP"
	for (l = 1; l <= lines[t, b]; l++) {
		if (kind[t, b] == "rows")
			print ".TP\n\\fB" roff(term[t, b, l]) "\\fR"
		if (kind[t, b] == "example" && l == 2)
			print ".EX"
		print roff(line[t, b, l])
	}
	if (kind[t, b] == "example")
		print ".EE"
}

function print_blocks(t,    b) {
	for (b = 1; b <= blocks[t]; b++)
		print_block(t, b)
}

END {
	printf ".TH %s 1 \"%s\" \"Context Mode %s\"\n", roff(toupper(program)), date, version
	print ".nr HY 0\n.nh\n.ad l"
	print ".SH NAME\n" roff(program " - " about)
	print ".SH SYNOPSIS\n" roff(usage[1])
	print ".SH DESCRIPTION"
	print_blocks(1)
	if (texts > 1)
		print ".SH COMMANDS"
	for (t = 2; t <= texts; t++) {
		print ".SS " name[t] "\n\\fB" roff(usage[t]) "\\fR\n.PP"
		print_blocks(t)
	}
	print ".SH SEE ALSO"
	count = split("context-mode ctx-capture ctx-sweep", pages, " ")
	for (i = 1; i <= count; i++)
		if (pages[i] != program)
			print ".BR " roff(pages[i]) " (1),"
	print "and the pages in\n.IR " roff("share/doc/context-mode") "\nunder the installation's prefix."
}
