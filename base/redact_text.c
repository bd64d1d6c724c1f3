/* Reading the text around an anchor. */
#include "base/redact_rules.h"

#include <string.h>

enum {
	COLOUR_LIMIT = 24, /* the parameters of a 24-bit colour */
	BLANK_LIMIT = 64,  /* columns of aligned assignments */
	ESCAPE_LIMIT = 8,  /* backslashes: JSON in JSON in JSON has seven */
};

bool window_has(struct window w, const char *at, const char *word)
{
	for (; *word; word++, at++)
		if (at >= w.end || ascii_lower(*at) != *word)
			return false;
	return true;
}

static bool is_colour_parameter(int c)
{
	return ascii_is_digit(c) || c == ';';
}

static bool follows_colour(struct window w, const char *at)
{
	if (!byte_in(window_at(w, at, -1), "mK"))
		return false;
	ptrdiff_t back = -2;
	while (back > -COLOUR_LIMIT && is_colour_parameter(window_at(w, at, back)))
		back--;
	return window_at(w, at, back) == '[';
}

bool window_starts_word(struct window w, const char *at)
{
	int before = window_at(w, at, -1);
	if (!ascii_is_alnum(before))
		return true;
	if (window_at(w, at, -2) == '\\')
		return byte_in(before, "nrt");
	if (window_at(w, at, -3) == '%')
		return ascii_is_digit(at[-2]);
	if (window_at(w, at, -6) == '\\' && at[-5] == 'u')
		return true;
	return follows_colour(w, at);
}

const char *window_skip_word(struct window w, const char *at, const char *extra, size_t limit)
{
	const char *end = at + window_text(w, at, limit).len;
	while (at < end && (ascii_is_alnum(*at) || byte_in(*at, extra)))
		at++;
	return at;
}

static ptrdiff_t colour_length(struct window w, const char *at)
{
	ptrdiff_t len = window_has(w, at, "\033[") ? 2 : window_has(w, at, "\\u001b[") ? 7 : 0;
	if (!len)
		return 0;
	while (len < COLOUR_LIMIT && is_colour_parameter(window_at(w, at, len)))
		len++;
	return byte_in(window_at(w, at, len), "mK") ? len + 1 : 0;
}

const char *window_skip_blanks(struct window w, const char *at)
{
	for (int i = 0; i < BLANK_LIMIT && at < w.end; i++) {
		ptrdiff_t len = *at == ' ' || *at == '\t' ? 1 : colour_length(w, at);
		if (!len)
			break;
		at += len;
	}
	return at;
}

static ptrdiff_t backslashes(struct window w, const char *at)
{
	ptrdiff_t count = 0;
	while (count < ESCAPE_LIMIT && window_at(w, at, count) == '\\')
		count++;
	return count;
}

size_t window_quote(struct window w, const char *at)
{
	ptrdiff_t count = backslashes(w, at);
	return byte_in(window_at(w, at, count), "\"'`") ? (size_t)count + 1 : 0;
}

size_t window_break(struct window w, const char *at)
{
	ptrdiff_t count = backslashes(w, at);
	return byte_in(window_at(w, at, count), count ? "nr" : "\n\r") ? (size_t)count + 1 : 0;
}

static bool any_word(const char *words, struct text text, bool whole)
{
	char folded[REDACT_JUDGED];
	bool present[UINT8_MAX + 1] = {0};
	size_t len = MIN(text.len, sizeof(folded));
	for (size_t i = 0; i < len; i++) {
		folded[i] = ascii_lower(text.data[i]);
		present[(unsigned char)folded[i]] = true;
	}
	struct text subject = {folded, len};
	while (*words) {
		struct text word = {words, 0};
		while (words[word.len] && words[word.len] != ' ')
			word.len++;
		words += word.len + (words[word.len] == ' ');
		if (word.len > len || !present[(unsigned char)word.data[0]])
			continue;
		if (whole ? text_equals(subject, word) : text_find(subject, word) != TEXT_NOT_FOUND)
			return true;
	}
	return false;
}

bool words_include(const char *words, struct text text)
{
	return any_word(words, text, true);
}

bool words_occur_in(const char *words, struct text text)
{
	return any_word(words, text, false);
}

struct census census_of(struct text text)
{
	struct census census = {0};
	const size_t *last = NULL;
	for (size_t i = 0; i < text.len; i++) {
		char c = text.data[i];
		size_t *class = ascii_is_lower(c)   ? &census.lower
		                : ascii_is_upper(c) ? &census.upper
		                : ascii_is_digit(c) ? &census.digits
		                                    : &census.others;
		++*class;
		bool capital = last == &census.upper && class == &census.lower;
		if (last && last != class && !capital && last != &census.others &&
		    class != &census.others)
			census.changes++;
		last = class;
	}
	return census;
}

/* Random base64 or hex changes class at four bytes in ten, and camelCase at under two. */
bool census_is_random(struct census census)
{
	return census.changes >= 3 &&
	       census.changes * 5 >= census.upper + census.lower + census.digits;
}
