/*
 * Reading the text around an anchor, for all rules. In order: passing words, blanks, operators
 * and strings; and the census, which counts a value's classes of bytes.
 */
#include "base/redact/rules.h"

#include <string.h>

enum {
	BLANK_LIMIT = 64,  /* columns of aligned assignments */
	CENSUS_PART = 128, /* so that its counts fit a byte */
};

bool window_starts_word(struct window w, const char *at)
{
	int before = window_at(w, at, -1);
	if (!ascii_is_alnum(before))
		return true;
	if (window_at(w, at, -2) == '\\')
		return byte_in(before, "nrt");
	if (window_at(w, at, -3) == '%')
		return ascii_is_digit(at[-2]);
	return window_at(w, at, -6) == '\\' && at[-5] == 'u';
}

lanes window_last_lanes(struct window w, const char *at)
{
	return lanes_padded(at, (size_t)(w.end - at));
}

const char *window_skip_run(struct window w, const char *at, size_t limit)
{
	const char *end = at + window_text(w, at, limit).len;
	for (; at < end; at += LANES) {
		unsigned stops = lanes_bits(lanes_within(window_lanes(w, at), 0, ' '));
		if (stops)
			return MIN(at + __builtin_ctz(stops), end);
	}
	return end;
}

const char *window_skip_blanks(struct window w, const char *at)
{
	const char *end = at + window_text(w, at, BLANK_LIMIT).len;
	while (at < end && (*at == ' ' || *at == '\t'))
		at++;
	return at;
}

const char *window_skip_operator(struct window w, const char *at)
{
	at += window_quote(w, at);
	at += window_has(w, at, "[]"); /* char name[] */
	at = window_skip_blanks(w, at + (window_at(w, at, 0) == ']'));
	int c = window_at(w, at, 0), next = window_at(w, at, 1);
	bool spaced = byte_in(window_at(w, at, 2), " \"'");
	if (spaced && ((byte_in(c, ":?") && next == '=') || (c == '=' && next == '>')))
		return at + 2;
	if (next == c && (c == ':' || spaced || window_at(w, at, -1) == ' '))
		return NULL;
	return byte_in(c, "=:") ? at + 1 : NULL;
}

struct text window_string(struct window w, const char *quote, size_t limit)
{
	const char *at = quote + 1, *end = at + window_text(w, at, limit).len;
	for (; at < end && *at != '\n' && *at != '\r'; at++) {
		bool doubled = *at == '\'' && window_at(w, at, 1) == '\'' && at > quote + 1;
		if (doubled || (*at == '\\' && !window_ends_line(w, at + 1)))
			at++;
		else if (*at == *quote)
			break;
	}
	return between(quote + 1, at);
}

/* A lane that is set is -1. */
struct counters {
	lanes upper, lower, digits, changes;
};

static inline void count_lanes(lanes before, lanes now, struct counters *counters)
{
	lanes upper = lanes_within(now, 'A', 'Z'), lower = lanes_within(now, 'a', 'z');
	lanes digit = lanes_within(now, '0', '9'), was_digit = lanes_within(before, '0', '9');
	counters->upper -= upper;
	counters->lower -= lower;
	counters->digits -= digit;
	counters->changes -= (upper & lanes_within(before, 'a', 'z')) |
	                     ((upper | lower) & was_digit) | (digit & lanes_alpha(before));
}

/* Leaves them at zero. */
static inline void add_counters(struct census *census, struct counters *counters)
{
	census->upper += lanes_sum(counters->upper);
	census->lower += lanes_sum(counters->lower);
	census->digits += lanes_sum(counters->digits);
	census->changes += lanes_sum(counters->changes);
	*counters = (struct counters){0};
}

struct census census_of(struct text text)
{
	static const lanes numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
	struct census census = {0};
	struct counters counters = {0};
	lanes first = lanes_padded(text.data, text.len);
	count_lanes(lanes_moved_on(first), first, &counters);
	size_t done = LANES;
	for (; done + LANES <= text.len; done += LANES) {
		if (done % CENSUS_PART == 0)
			add_counters(&census, &counters);
		count_lanes(lanes_at(text.data + done - 1), lanes_at(text.data + done), &counters);
	}
	if (done < text.len) { /* with some that have been counted, as NUL, which is in no class */
		const char *at = text.data + text.len - LANES;
		lanes fresh = (lanes)(numbers >= (uint8_t)(done + LANES - text.len));
		count_lanes(lanes_at(at - 1), lanes_at(at) & fresh, &counters);
	}
	add_counters(&census, &counters);
	census.others = text.len - census.upper - census.lower - census.digits;
	return census;
}

/* Random base64 or hex changes class at four bytes in ten, and camelCase at under two. */
bool census_is_random(struct census census)
{
	return census.changes >= 3 &&
	       census.changes * 5 >= census.upper + census.lower + census.digits;
}
