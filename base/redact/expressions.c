/*
 * Whether an unquoted value is code. Three things are asked in turn: whether it is a call or the
 * like, whether it could be a variable or a type at all, and if so what kind of line holds it.
 */
#include "base/redact/rules.h"

#include <string.h>

/* The last word of a type's name. */
static struct lexicon type_words = {
	.words =
		"str string array buffer bytes type client provider config options credentials credential "
		"key token pair object list map set vec slice info data like field input",
};
/* The first word of a path to a member. */
static struct lexicon owners = {
	.words =
		"self this config cfg conf settings env process os var local data module args opts options "
		"params props req request ctx user secrets",
};
/* What follows a name in a sentence or a message. */
static struct lexicon prose = {
	.words =
		"option options argument arguments parameter instead before should without cannot flag "
		"missing invalid incorrect expired failed denied changed updated provided specified prompt "
		"please something switch together and the for was with not are can will must from when that "
		"has authentication permission command",
};

/* Passes a name with its owners: a.b, a::b, a->b, a?.b */
static const char *skip_path(struct window w, const char *at, bool *dotted)
{
	for (const char *end = at;; *dotted = true) {
		if (!ascii_is_alpha(window_at(w, at, 0)) && !byte_in(window_at(w, at, 0), "_$"))
			return end;
		end = window_skip_word(w, at + 1, "_", REDACT_JUDGED);
		bool pair = window_has(w, end, "::") || window_has(w, end, "->") ||
		            window_has(w, end, "?.") || window_has(w, end, "!.");
		at = end + 1 + pair;
		if ((!pair && window_at(w, end, 0) != '.') ||
		    (!ascii_is_alpha(window_at(w, at, 0)) && window_at(w, at, 0) != '_'))
			return end;
	}
}

/* Whether the bracket at `at` closes as code would close it, or stays open for the next line. */
static bool brackets_fit(struct window w, const char *at)
{
	const char *end = at + window_text(w, at, REDACT_JUDGED).len;
	int open = (unsigned char)*at, close = open == '(' ? ')' : open + 2, depth = 0;
	for (; at < end && !window_ends_line(w, at); at++) {
		if (*at == ' ' && window_at(w, at, 1) != '#' && byte_in(at[-1], ",:(["))
			return true;
		depth += (*at == open) - (*at == close);
		if (depth == 0)
			return window_at(w, at, 1) <= ' ' || byte_in(at[1], ".,;)]}[(!?>-:=\"'`");
	}
	return !window_ends_line(w, at) || byte_in(at[-1], "([{,\\");
}

static bool is_type(struct text name, struct claim claim)
{
	struct text rest = name, part, last = {0};
	while (parts_next(&rest, &part))
		last = part;
	if (claim.shouts)
		return words_include("str string bytes", last);
	return ascii_is_upper(name.data[0]) && lexicon_includes(&type_words, last);
}

/* The value is words that could name a variable, and its name leads the line. */
static bool line_is_code(struct window w, struct text value, struct claim claim)
{
	const struct redact_line *line = claim.line;
	if (!line || byte_in(window_at(w, value.data, (ptrdiff_t)value.len), ",;"))
		return true;
	bool equals = window_at(w, value.data, -1) == '=' || window_at(w, value.data, -2) == '=';
	if (claim.shouts && !equals)
		return false;
	/* Configuration is seldom indented by spaces where it has "=". */
	bool indented = equals && line->indent >= 2 && line->body[-1] == ' ';
	return indented || (claim.strength < STRENGTH_PASSWORD && !census_of(value).digits) ||
	       line_is_among_code(w, line);
}

static bool is_variable_or_type(struct window w, struct text value, struct text name, bool dotted,
                                struct claim claim)
{
	struct text rest = name, first;
	parts_next(&rest, &first);
	if (shape_is_name(name) || (dotted && lexicon_includes(&owners, first)) ||
	    words_include("string int boolean id", name))
		return true;
	if (claim.setting == SETTING_ARGUMENT) /* f(a, \n b=c) */
		return byte_in(window_at(w, value.data, (ptrdiff_t)value.len), ",)") &&
		       !census_of(name).digits;
	if (is_type(name, claim))
		return true;
	if (claim.setting == SETTING_LINE && !line_is_code(w, value, claim))
		return false;
	/* Few variables are called hunter2. */
	return dotted || name.len < 6 || !ascii_is_digit(name.data[name.len - 1]) ||
	       text_contains(name, "_") || words_occur_in("pass pwd secret token key", name);
}

/* Words with signs between them: arithmetic or prose amid a line, but text in configuration. */
static bool is_other_code(struct window w, struct text value, struct claim claim)
{
	struct census census = census_of(value);
	if (census.digits == value.len)
		return value.len < 4 ||
		       (claim.setting != SETTING_ARGUMENT && line_is_code(w, value, claim));
	if (claim.setting == SETTING_ARGUMENT || (census.digits && census.lower + census.upper) ||
	    shape_is_random(value))
		return false;
	return claim.setting == SETTING_CODE || line_is_code(w, value, claim);
}

/* 0x10UL, 1<<8 and /^a+$/; */
static bool is_number_or_pattern(struct window w, struct text value)
{
	const char *end = value.data + value.len;
	if (window_has(w, value.data, "0x")) {
		const char *word_end = window_skip_word(w, value.data, "", value.len),
			   *at = word_end;
		while (byte_in(at[-1], "uUlL"))
			at--;
		return at - value.data <= 16 && (word_end == end || byte_in(*word_end, ",;)")) &&
		       shape_is_hex(between(value.data + 2, at));
	}
	struct census census = census_of(value);
	if (!census.upper && !census.lower && text_contains(value, "<<"))
		return true;
	return value.data[0] == '/' &&
	       (text_starts_with(value, "/^") || text_starts_with(value, "/[") ||
	        byte_in(window_at(w, end, 0), ",;")) &&
	       text_count(value, '/') > 1 && (end[-1] == '/' || end[-2] == '/');
}

/* Whether an operator follows the value, or it opens a bracket that a later word closes. */
static bool goes_on(struct window w, struct text value)
{
	const char *end = value.data + value.len, *next = window_skip_blanks(w, end);
	if (next == end || window_ends_line(w, next) || *next == '#')
		return false;
	struct text word = between(next, window_skip_run(w, next, 4));
	return words_include("+ * / % | & ? << >> || && ?? == != === !== => as if or", word) ||
	       (byte_in(value.data[0], "([{") && brackets_fit(w, value.data));
}

bool expression_is_code(struct window w, struct text value, struct claim claim)
{
	const char *at = value.data, *end = at + value.len;
	if (claim.setting < SETTING_LITERAL && lexicon_includes(&prose, value))
		return true;
	if (is_number_or_pattern(w, value) || text_starts_with(value, "[]"))
		return true;
	while (at < end && at - value.data < 2 && byte_in(*at, "&*!@-~+.:\\"))
		at++;
	bool dotted = false;
	struct text name = between(at, skip_path((struct window){at, end}, at, &dotted));
	const char *after = at + name.len;
	struct census census = census_of(name);
	bool readable = name.len <= 3 || !shape_is_random(name) || (dotted && !census.changes);
	bool callable =
		readable || (claim.setting < SETTING_LITERAL && census.changes * 5 <= name.len);
	after += window_has(w, after, "!("); /* a macro */
	if (callable && after < w.end && byte_in(*after, "([<{") && brackets_fit(w, after) &&
	    (name.len > 3 || census_of(value).changes < 2) &&
	    (claim.setting < SETTING_LITERAL || byte_in(end[-1], ")]([,")))
		return true;
	if (claim.setting >= SETTING_LITERAL)
		return false;
	if (claim.setting < SETTING_ARGUMENT && goes_on(w, value))
		return true;
	const char *tail = after;
	while (tail < end && byte_in(*tail, "!?,;)]}>+-*&:.`"))
		tail++;
	if (name.len && readable && tail >= end)
		return (at > value.data && byte_in(value.data[0], "&*!-")) ||
		       is_variable_or_type(w, value, name, dotted, claim);
	/* One statement of many with no space between, as a minifier writes them. */
	if (claim.setting != SETTING_LINE && name.len && readable && tail < end &&
	    byte_in(*after, ",;)}|&?=") &&
	    (name.len > 3 || value.len > 32 || !census_is_random(census_of(value))))
		return claim.setting == SETTING_CODE || value.len > 64;
	return is_other_code(w, value, claim);
}
