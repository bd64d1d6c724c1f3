/*
 * Text: a pointer and a length, borrowed from its owner.
 *
 * It may hold NUL and invalid UTF-8, and need not end in NUL. A zeroed struct is
 * the empty text.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct text {
	const char *data;
	size_t len;
};

/* The text of a string literal or of an embedded file. */
#define TEXT(literal) ((struct text){(const char *)(literal), sizeof(literal) - 1})
/* The arguments of a "%.*s" conversion. */
#define TEXT_ARGS(t) (int)(t).len, (t).data ? (t).data : ""

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#undef MIN
#undef MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define TEXT_NOT_FOUND SIZE_MAX
#define UTF8_INVALID (-1)

/* NULL gives the empty text. */
struct text text_of(const char *string);

bool text_equals(struct text a, struct text b);
bool text_is(struct text text, const char *string);
bool text_starts_with(struct text text, const char *prefix);
bool text_ends_with(struct text text, const char *suffix);
bool text_contains(struct text text, const char *needle);

/* The offset of the first occurrence, or TEXT_NOT_FOUND. */
size_t text_find(struct text text, struct text needle);
/* Likewise, without regard to ASCII case. */
size_t text_find_folded(struct text text, struct text needle);
/* The position of the text in a NULL-terminated list of words, or -1. */
int text_lookup(struct text text, const char *const *words);
/* Whether the text is one of the words that spaces divide a string into. NULL has none. */
bool text_is_among(struct text text, const char *words);

/* The bytes from `start` up to `end`. Both are clamped to the text. */
struct text text_slice(struct text text, size_t start, size_t end);
struct text text_from(struct text text, size_t start);
/* At most `limit` bytes from the start or the end, never half a character. */
struct text text_head(struct text text, size_t limit);
struct text text_tail(struct text text, size_t limit);
struct text text_trim(struct text text);
struct text text_without_bom(struct text text);

/* Moves the part before the next separator from `rest` to `part`. False when nothing is left. */
bool text_split(struct text *rest, char separator, struct text *part);
size_t text_count(struct text text, char byte);
/* Lines end at LF. A last line without one counts. */
size_t text_lines(struct text text);

/* Reads a whole text as a decimal integer, with an optional minus sign. */
bool text_to_int(struct text text, int64_t *value);

/* The first character of a text that is not empty: its length, and its code or UTF8_INVALID. */
size_t text_decode(struct text text, int32_t *code);

static inline bool ascii_is_digit(int c)
{
	return c >= '0' && c <= '9';
}

static inline bool ascii_is_upper(int c)
{
	return c >= 'A' && c <= 'Z';
}

static inline bool ascii_is_lower(int c)
{
	return c >= 'a' && c <= 'z';
}

static inline bool ascii_is_alpha(int c)
{
	return ascii_is_upper(c) || ascii_is_lower(c);
}

static inline bool ascii_is_alnum(int c)
{
	return ascii_is_alpha(c) || ascii_is_digit(c);
}

static inline bool ascii_is_space(int c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char ascii_lower(char c)
{
	return (char)(ascii_is_upper(c) ? c + ('a' - 'A') : c);
}
