/*
 * Takes off what hides a text from the rules: terminal escapes, and the escaping of a string that
 * holds lines or quotes, as JSON writes it. The plain copy is scanned, and what is found there is
 * moved back to its place in the original. Layers may lie within each other.
 */
#include "base/escape.h"
#include "base/redact/rules.h"

#include <string.h>

enum {
	DEPTH_LIMIT = 6,    /* colours in JSON in JSON in JSON, and more */
	UNICODE_ESCAPE = 6, /* \u001b */
};

/* Where bytes were taken out. */
struct seam {
	const char *plain;
	const char *original; /* the same place, after those bytes */
};

/* A plain copy. */
struct layer {
	struct text original;
	char *plain;
	char *end;
	LIST(struct seam) seams;
};

static void scan_layer(struct findings *found, struct text text, int depth);
static void scan_strings(struct findings *found, struct text text, int depth);

static struct layer layer_new(struct arena *arena, struct text original)
{
	char *plain = arena_resize(arena, NULL, original.len);
	return (struct layer){.original = original, .plain = plain, .end = plain};
}

static void keep(struct layer *layer, struct text text)
{
	memcpy(layer->end, text.data, text.len);
	layer->end += text.len;
}

/* Notes that the copy goes on with the original at `next`. */
static inline void skip_to(struct arena *arena, struct layer *layer, const char *next)
{
	struct seam seam = {layer->end, next};
	if (layer->seams.len < layer->seams.capacity) /* saves a call for each colour */
		layer->seams.items[layer->seams.len++] = seam;
	else
		list_push(arena, &layer->seams, seam);
}

/* The place in the original. On a seam, it is before or after what was removed there. */
static const char *place_of(const struct layer *layer, const char *at, bool after)
{
	size_t low = 0, high = layer->seams.len;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (layer->seams.items[middle].plain < at + after)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == 0)
		return layer->original.data + (at - layer->plain);
	struct seam seam = layer->seams.items[low - 1];
	return seam.original + (at - seam.plain);
}

bool layers_had_escape(const struct findings *found, const char *at)
{
	const struct layer *layer = found->stripped;
	return layer && at >= layer->plain && at < layer->end &&
	       place_of(layer, at, true) != place_of(layer, at, false);
}

/* A terminal escape at a secret's edge stays. The backslash of its first byte is part of it. */
static void scan_copy(struct findings *found, struct layer *layer, bool terminal, int depth)
{
	struct findings outer = *found;
	found->stripped = terminal ? layer : NULL;
	found->table_end = NULL;
	(terminal ? scan_strings : scan_layer)(found, between(layer->plain, layer->end), depth + 1);
	found->stripped = outer.stripped;
	found->table_end = outer.table_end;
	for (size_t i = outer.secrets.len; i < found->secrets.len; i++) {
		struct secret *secret = &found->secrets.items[i];
		secret->start = place_of(layer, secret->start, terminal);
		secret->end = place_of(layer, secret->end, false);
	}
	arena_release(found->arena, layer->plain);
	arena_release(found->arena, layer->seams.items);
}

static void scan_without_escapes(struct findings *found, struct text text, int depth)
{
	struct layer layer = layer_new(found->arena, text);
	const char *at = text.data, *end = text.data + text.len, *escape;
	while ((escape = memchr(at, ESCAPE, (size_t)(end - at)))) {
		keep(&layer, between(at, escape));
		at = escape;
		do {
			struct text one = {at, escape_length(between(at, end))};
			if (one.len > 2 + REDACT_ANCHOR && at[1] != '[') /* a title or a link */
				scan_part(found, window_of(text_from(one, 2)), text_from(one, 2));
			at += one.len;
		} while (at < end && *at == ESCAPE);
		skip_to(found->arena, &layer, at);
	}
	keep(&layer, between(at, end));
	scan_copy(found, &layer, true, depth);
}

static int hex_digit(int c)
{
	c = (unsigned char)ascii_lower((char)c);
	return ascii_is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* The length of a string's escape for one ASCII byte, or 0. */
static size_t unescape(struct window w, const char *at, char *byte)
{
	int c = window_at(w, at, 1);
	*byte = (char)(c == 'n' ? '\n' : c == 'r' ? '\r' : c == 't' ? '\t' : c);
	if (byte_in(c, "nrt\"'\\/"))
		return 2;
	ptrdiff_t len = c == 'x' ? 4 : window_has(w, at, "\\u00") ? UNICODE_ESCAPE : 0;
	if (!len)
		return 0;
	int high = hex_digit(window_at(w, at, len - 2)), low = hex_digit(window_at(w, at, len - 1));
	*byte = (char)(high * 16 + low);
	return high >= 0 && high < 8 && low >= 0 ? (size_t)len : 0;
}

static void scan_unescaped(struct findings *found, struct text text, int depth)
{
	struct layer layer = layer_new(found->arena, text);
	struct window w = window_of(text);
	const char *at = w.start, *slash;
	while ((slash = memchr(at, '\\', (size_t)(w.end - at)))) {
		keep(&layer, between(at, slash));
		char byte;
		size_t len = unescape(w, slash, &byte);
		if (len)
			skip_to(found->arena, &layer, slash + len - 1);
		*layer.end++ = (char)(len ? byte : '\\');
		at = slash + MAX(len, 1);
	}
	keep(&layer, between(at, w.end));
	scan_copy(found, &layer, false, depth);
}

/* The next escaped line break, quotation mark or terminal escape. */
static const char *find_escaping(struct window w, const char *at)
{
	while (at < w.end && (at = memchr(at, '\\', (size_t)(w.end - at)))) {
		char byte;
		size_t len = unescape(w, at, &byte);
		if (len && byte_in(byte, "\n\"\033"))
			return at;
		at += MAX(len, 1);
	}
	return NULL;
}

/*
 * The string around an escape, within `rest`. One that has lost a quotation mark, as at a batch's
 * edge, runs to that end of its line, and needs a second escape to count.
 */
static bool find_string(struct window rest, const char *escape, struct text *string)
{
	const char *start = escape, *single = NULL;
	while (start > rest.start && !byte_in(start[-1], "\"\n")) {
		if (start[-1] == '\'' && !ascii_is_alnum(window_at(rest, start, -3)))
			single = start;
		start--;
	}
	bool doubled = window_at(rest, start, -1) == '"';
	start = !doubled && single ? single : start;
	char quote = !doubled && single && escape[1] != '"' ? '\'' : '"';
	const char *end = escape;
	int escapes = 0;
	for (; end < rest.end && *end != quote && *end != '\n'; end++) {
		if (*end != '\\' || window_ends_line(rest, end + 1))
			continue;
		end++;
		escapes += byte_in(*end, "n\"u");
	}
	*string = between(start, end);
	return escapes > 1 || ((doubled || single) && window_at(rest, end, 0) == quote);
}

static void scan_strings(struct findings *found, struct text text, int depth)
{
	struct window w = window_of(text), rest = w;
	const char *escape;
	while (depth < DEPTH_LIMIT && (escape = find_escaping(w, rest.start))) {
		struct text string;
		bool whole = find_string(rest, escape, &string);
		const char *end = string.data + string.len;
		scan_part(found, w, between(rest.start, whole ? string.data : end));
		if (whole)
			scan_unescaped(found, string, depth);
		rest.start = end;
	}
	scan_part(found, w, between(rest.start, w.end));
}

static void scan_layer(struct findings *found, struct text text, int depth)
{
	if (depth < DEPTH_LIMIT && memchr(text.data, ESCAPE, text.len))
		scan_without_escapes(found, text, depth);
	else
		scan_strings(found, text, depth);
}

void layers_scan(struct findings *found, struct text text)
{
	scan_layer(found, text, 0);
}
