/*
 * Reading the text around an anchor, for all rules. In order: passing words, blanks, operators
 * and strings; looking a word up in a list; and the census, which counts a value's classes of
 * bytes.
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

const char *window_skip_run(struct window w, const char *at, size_t limit)
{
	const char *end = at + window_text(w, at, limit).len;
	for (; at < end && w.end - at >= LANES; at += LANES) {
		unsigned stops = lanes_bits(lanes_within(lanes_at(at), 0, ' '));
		if (stops)
			return MIN(at + __builtin_ctz(stops), end);
	}
	while (at < end && (unsigned char)*at > ' ')
		at++;
	return MIN(at, end);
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

/* Whether the list's word at `at` is the text, which fits there. */
static bool is_word_at(const char *words, const char *at, struct text text)
{
	if ((at > words && at[-1] != ' ') || (at[text.len] && at[text.len] != ' '))
		return false;
	for (size_t i = 0; i < text.len; i++)
		if (at[i] != ascii_lower(text.data[i]) || at[i] == ' ')
			return false;
	return true;
}

bool words_include(const char *words, struct text text)
{
	if (text.len == 0 || text.len > REDACT_WORD)
		return false;
	size_t len = strlen(words), places = len - MIN(len, text.len - 1);
	char first = ascii_lower(text.data[0]), last = ascii_lower(text.data[text.len - 1]);
	if (places < LANES) {
		for (size_t at = 0; at < places; at++)
			if (words[at] == first && is_word_at(words, words + at, text))
				return true;
		return false;
	}
	for (size_t done = 0; done < places; done += LANES) {
		const char *at = words + MIN(done, places - LANES);
		unsigned fits = lanes_bits(lanes_are(lanes_at(at), first) &
		                           lanes_are(lanes_at(at + text.len - 1), last) &
		                           lanes_within(lanes_at(at + text.len), 0, ' '));
		for (; fits; fits &= fits - 1)
			if (is_word_at(words, at + __builtin_ctz(fits), text))
				return true;
	}
	return false;
}

/* One of 64, and the same for both cases of a letter. */
static uint64_t bit_of(char c)
{
	return UINT64_C(1) << ((c & 0x1f) | (c >> 1 & 0x20));
}

/* `present` has the bits of the text's bytes. Few words get past that. */
static inline bool word_occurs(struct window list, const char *word, struct text text,
                               uint64_t present)
{
	return !((bit_of(word[0]) | bit_of(word[1]) | bit_of(word[2])) & ~present) &&
	       text_find_folded(text, between(word, window_skip_run(list, word, SIZE_MAX))) !=
	               TEXT_NOT_FOUND;
}

bool words_occur_in(const char *words, struct text text)
{
	text.len = MIN(text.len, (size_t)REDACT_JUDGED);
	uint64_t present = 0;
	for (size_t i = 0; i < text.len; i++)
		present |= bit_of(text.data[i]);
	struct window list = window_of(text_of(words));
	if (word_occurs(list, words, text, present))
		return true;
	for (const char *at = words; at < list.end; at += LANES) {
		lanes bytes = lanes_padded(at, (size_t)(list.end - at));
		for (unsigned gaps = lanes_bits(lanes_are(bytes, ' ')); gaps; gaps &= gaps - 1)
			if (word_occurs(list, at + __builtin_ctz(gaps) + 1, text, present))
				return true;
	}
	return false;
}

/* A lane that is set is -1. */
struct counters {
	lanes upper, lower, digits, changes;
};

static inline void count_lanes(lanes before, lanes now, struct counters *counters)
{
	lanes upper = lanes_within(now, 'A', 'Z'), was_upper = lanes_within(before, 'A', 'Z');
	lanes lower = lanes_within(now, 'a', 'z'), was_lower = lanes_within(before, 'a', 'z');
	lanes digit = lanes_within(now, '0', '9'), was_digit = lanes_within(before, '0', '9');
	counters->upper -= upper;
	counters->lower -= lower;
	counters->digits -= digit;
	counters->changes -= (upper & (was_lower | was_digit)) | (lower & was_digit) |
	                     (digit & (was_upper | was_lower));
}

static inline void add_counters(struct census *census, const struct counters *counters)
{
	census->upper += lanes_sum(counters->upper);
	census->lower += lanes_sum(counters->lower);
	census->digits += lanes_sum(counters->digits);
	census->changes += lanes_sum(counters->changes);
}

struct census census_of(struct text text)
{
	static const lanes numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
	struct census census = {0};
	struct counters counters = {0};
	lanes first = lanes_padded(text.data, text.len);
	count_lanes(lanes_moved_on(first), first, &counters);
	for (size_t done = LANES; done < text.len; done += LANES) {
		/* The last bytes are read with some that have been counted. NUL is in no class. */
		size_t at = MIN(done, text.len - LANES);
		lanes fresh = (lanes)(numbers >= (uint8_t)(done - at));
		if (done % CENSUS_PART == 0) {
			add_counters(&census, &counters);
			counters = (struct counters){0};
		}
		count_lanes(lanes_at(text.data + at - 1), lanes_at(text.data + at) & fresh, &counters);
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
