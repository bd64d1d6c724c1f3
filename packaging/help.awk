# Reads help texts into tables, for the script that follows this one on awk's command line.
#
# A text is an optional line "GROUP: summary", a line "Usage: ...", then blocks between blank
# lines: prose, rows ("  --name VALUE   meaning"), or a line "Example...:" and what it shows.
#
#   text t of `texts`:    name[t] group[t] summary[t] usage[t] blocks[t] options[t]
#   block b of it:        kind[t, b] ("prose", "rows" or "example") and lines[t, b]
#   line l of that:       line[t, b, l], and in rows term[t, b, l]
#   option o of the text: flag[t, o] value[t, o] meaning[t, o]

function start_text(    words) {
	t = ++texts
	words = split(FILENAME, parts, /[\/.]/)
	name[t] = parts[words - 1]
	b = 0
	between = 1
}

function start_block() {
	b = ++blocks[t]
	kind[t, b] = /^Example.*:$/ ? "example" : /^  / ? "rows" : "prose"
	between = 0
}

function add_row(    l, o, gap) {
	gap = index(substr($0, 3), "  ")
	l = ++lines[t, b]
	term[t, b, l] = substr($0, 3, gap - 1)
	line[t, b, l] = trimmed(substr($0, 2 + gap))
	if ($1 ~ /^-/) {
		o = ++options[t]
		flag[t, o] = $1
		value[t, o] = trimmed(substr(term[t, b, l], length($1) + 1))
		meaning[t, o] = line[t, b, l]
	}
}

function continue_row() {
	line[t, b, lines[t, b]] = line[t, b, lines[t, b]] " " trimmed($0)
	if (term[t, b, lines[t, b]] ~ /^-/)
		meaning[t, options[t]] = line[t, b, lines[t, b]]
}

function trimmed(text) {
	sub(/^ +/, "", text)
	return text
}

# `text` with each `old` made `new`. Awks differ in what gsub() does with a backslash.
function replaced(text, old, new,    done, at) {
	while ((at = index(text, old)) > 0) {
		done = done substr(text, 1, at - 1) new
		text = substr(text, at + length(old))
	}
	return done text
}

FNR == 1 { start_text() }
/^Usage: / { usage[t] = substr($0, 8); next }
FNR == 1 { group[t] = substr($0, 1, index($0, ":") - 1); summary[t] = substr($0, index($0, ":") + 2); next }
/^$/ { between = 1; next }
between { start_block() }
kind[t, b] == "rows" { if (/^   /) continue_row(); else add_row(); next }
{ line[t, b, ++lines[t, b]] = $0 }
