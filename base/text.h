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

/* The small functions are inline: hooks call them for each line, and mostly with literals. */

/* NULL gives the empty text. */
static inline struct text text_of(const char *string)
{
	return (struct text){string, string ? __builtin_strlen(string) : 0};
}

bool text_equals(struct text a, struct text b);

static inline bool text_starts_with(struct text text, const char *prefix)
{
	size_t len = 0;
	while (prefix[len] && len < text.len && text.data[len] == prefix[len])
		len++;
	return !prefix[len];
}

static inline bool text_is(struct text text, const char *string)
{
	size_t len = 0;
	while (string && string[len] && len < text.len && text.data[len] == string[len])
		len++;
	return len == text.len && !(string && string[len]);
}

static inline bool text_ends_with(struct text text, const char *suffix)
{
	size_t len = __builtin_strlen(suffix);
	return !len ||
	       (text.len >= len && __builtin_memcmp(text.data + text.len - len, suffix, len) == 0);
}

/* The offset of the first occurrence, or TEXT_NOT_FOUND. */
size_t text_find(struct text text, struct text needle);

static inline bool text_contains(struct text text, const char *needle)
{
	return text_find(text, text_of(needle)) != TEXT_NOT_FOUND;
}

/* Like text_find(), without regard to ASCII case. */
size_t text_find_folded(struct text text, struct text needle);
/* The position of the text in a NULL-terminated list of words, or -1. */
int text_lookup(struct text text, const char *const *words);
/* Whether the text is one of the words that spaces divide a string into. NULL has none. */
bool text_is_among(struct text text, const char *words);

/* The bytes from `start` up to `end`. Both are clamped to the text. */
static inline struct text text_slice(struct text text, size_t start, size_t end)
{
	if (text.len == 0)
		return text;
	end = MIN(end, text.len);
	start = MIN(start, end);
	return (struct text){text.data + start, end - start};
}

static inline struct text text_from(struct text text, size_t start)
{
	return text_slice(text, start, text.len);
}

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
