/*
 * Windows: the text around an anchor, and how rules read it. Only this folder includes it.
 *
 * Words are given in lower case, and match in any.
 */
#pragma once

#include "base/lanes.h"
#include "base/text.h"

enum {
	REDACT_GAP = 6,   /* quotes, an operator and its spaces */
	REDACT_WORD = 24, /* the longest in any list */
};

struct window {
	const char *start;
	const char *end;
};

static inline struct text between(const char *start, const char *end)
{
	return (struct text){start, (size_t)(end - start)};
}

static inline struct window window_of(struct text text)
{
	return (struct window){text.data, text.data + text.len};
}

/* The byte at an offset from `at`, or 0 outside the window. */
static inline int window_at(struct window w, const char *at, ptrdiff_t offset)
{
	return offset >= w.start - at && offset < w.end - at ? (unsigned char)at[offset] : 0;
}

/* At most `limit` bytes from `at` on. */
static inline struct text window_text(struct window w, const char *at, size_t limit)
{
	return (struct text){at, MIN((size_t)(w.end - at), limit)};
}

static inline bool window_ends_line(struct window w, const char *at)
{
	return at == w.end || *at == '\n' || *at == '\r';
}

/* Unrolled, so that a literal set becomes a test of bits. */
static inline bool byte_in(int c, const char *set)
{
#pragma GCC unroll 20
	for (size_t i = 0, len = __builtin_strlen(set); i < len; i++)
		if (set[i] == c)
			return true;
	return false;
}

static inline bool window_quote(struct window w, const char *at)
{
	return byte_in(window_at(w, at, 0), "\"'`");
}

/* Among near misses, each byte is read by many rules. So these are compiled for their literals. */
#define REDACT_INLINE static inline __attribute__((always_inline))

REDACT_INLINE bool window_has(struct window w, const char *at, const char *word)
{
	ptrdiff_t len = (ptrdiff_t)__builtin_strlen(word);
	if (w.end - at < len)
		return false;
	for (ptrdiff_t i = 0; i < len; i++)
		if ((at[i] | (ascii_is_lower(word[i]) ? 'a' - 'A' : 0)) != word[i])
			return false;
	return true;
}

lanes window_last_lanes(struct window w, const char *at);

/* The bytes from `at` on, and 0 for those past the window's end. */
REDACT_INLINE lanes window_lanes(struct window w, const char *at)
{
	return w.end - at >= LANES ? lanes_at(at) : window_last_lanes(w, at);
}

REDACT_INLINE lanes lanes_in(lanes bytes, struct text set)
{
	lanes found = {0};
#pragma GCC unroll 20
	for (size_t i = 0; i < set.len; i++)
		found |= lanes_are(bytes, set.data[i]);
	return found;
}

/* A bit for each of LANES bytes that is no letter, no digit and not in `extra`. */
REDACT_INLINE unsigned word_stops(lanes bytes, struct text extra)
{
	return lanes_bits(lanes_alnum(bytes) | lanes_in(bytes, extra)) ^ LANES_ALL;
}

/* Passes up to `limit` bytes that are letters, digits or in `extra`. */
REDACT_INLINE const char *window_skip_set(struct window w, const char *at, struct text extra,
                                          size_t limit)
{
	const char *end = at + window_text(w, at, limit).len;
	for (; at < end; at += LANES) {
		unsigned stops = word_stops(window_lanes(w, at), extra);
		if (stops)
			return MIN(at + __builtin_ctz(stops), end);
	}
	return end;
}

REDACT_INLINE const char *window_skip_word(struct window w, const char *at, const char *extra,
                                           size_t limit)
{
	return window_skip_set(w, at, text_of(extra), limit);
}

/* Whether the text has only letters, digits and these. */
REDACT_INLINE bool is_made_of(struct text text, const char *extra)
{
	return window_skip_word(window_of(text), text.data, extra, text.len) ==
	       text.data + text.len;
}

/* Whether a word begins here. One does after "\n" or "%3D". */
bool window_starts_word(struct window w, const char *at);
/* Passes up to `limit` bytes that are neither white space nor control codes. */
const char *window_skip_run(struct window w, const char *at, size_t limit);
const char *window_skip_blanks(struct window w, const char *at);
/* Passes the quote and bracket after a name, and then "=", ":", ":=" or "=>". NULL if none. */
const char *window_skip_operator(struct window w, const char *at);
/* What the quotation mark at `quote` opens, up to `limit` bytes. A line's end closes it too. */
struct text window_string(struct window w, const char *quote, size_t limit);
/* Goes back over up to `limit` bytes that are letters, digits or in `extra`. */
REDACT_INLINE const char *window_skip_word_back(struct window w, const char *at, const char *extra,
                                                ptrdiff_t limit)
{
	const char *floor = at - MIN(at - w.start, limit);
	for (; at > floor && at - w.start >= LANES; at -= LANES) {
		unsigned stops = word_stops(lanes_at(at - LANES), text_of(extra));
		if (stops)
			return MAX(at - LANES + lanes_past_last(stops), floor);
	}
	while (at > floor && (ascii_is_alnum(at[-1]) || byte_in(at[-1], extra)))
		at--;
	return MAX(at, floor);
}

/* The word that ends before `at`, with nothing but up to a few of `gap` between. */
REDACT_INLINE struct text window_word_before(struct window w, const char *at, const char *gap)
{
	const char *end = at;
	while (end > w.start && at - end < REDACT_GAP && byte_in(end[-1], gap))
		end--;
	return between(window_skip_word_back(w, end, "_", REDACT_WORD), end);
}
