/* Lines, without the gutter that a listing, a search, a diff or a log puts before them. */
#include "base/redact/rules.h"

#include <string.h>

enum {
	LEAD_LIMIT = 160, /* a gutter with a path, and deep indentation */
	NEIGHBOURS = 2,   /* lines on each side that tell what kind of file this is */
	TIME_LENGTH = 20, /* 2024-01-01T00:00:00Z */
};

static const char *skip_digits(struct window w, const char *at)
{
	while (at < w.end && ascii_is_digit(*at))
		at++;
	return at;
}

/* path:12: and path-12- of grep, or path: of a file that is plainly one. */
static const char *skip_path(struct window w)
{
	const char *end = window_skip_word(w, w.start, "/._-", LEAD_LIMIT);
	const char *dot = NULL;
	for (const char *at = w.start; at < end; at++) {
		dot = byte_in(*at, "./") ? at : dot;
		const char *number_end = *at == '-' && dot ? skip_digits(w, at + 1) : at + 1;
		if (number_end > at + 1 && window_at(w, number_end, 0) == '-')
			return number_end + 1;
	}
	if (end == w.start || window_at(w, end, 0) != ':')
		return w.start;
	const char *number_end = skip_digits(w, end + 1);
	if (number_end > end + 1 && window_at(w, number_end, 0) == ':')
		return number_end + 1;
	bool file = dot && words_include("yaml yml json env ini conf cfg toml properties",
	                                 between(dot + 1, end));
	return file && !window_ends_line(w, end + 1) &&
	                       (end[1] != ' ' || window_at(w, end, 2) == ' ')
	               ? end + 1
	               : w.start;
}

/* The window is one line. */
static const char *skip_gutter(struct window w)
{
	if (window_has(w, w.start, "\xef\xbb\xbf"))
		return w.start + 3;
	const char *number = window_skip_blanks(w, w.start), *end = skip_digits(w, number);
	if (end > number) {
		const char *word_end = window_skip_run(w, number, REDACT_NAME);
		if (word_end - number >= TIME_LENGTH && word_end[-1] == 'Z')
			return word_end + (word_end < w.end);
		if (byte_in(window_at(w, end, 0), "\t:-|"))
			return end + 1;
		if (window_has(w, end, "\u2192"))
			return end + strlen("\u2192");
	}
	const char *bar = window_skip_blanks(w, window_skip_word(w, number, "_-", REDACT_NAME));
	if (bar > number && bar[-1] == ' ' && window_has(w, bar, "| "))
		return bar + 2;
	return window_has(w, bar, "\u2502") ? bar + strlen("\u2502") : skip_path(w);
}

static struct redact_line line_from(struct window w, const char *start)
{
	struct text text = between(start, w.end);
	const char *end = memchr(start, '\n', text.len);
	w = (struct window){start, end ? end : start + text.len};
	w.end -= w.end > start && w.end[-1] == '\r';
	const char *margin = skip_gutter(w);
	const char *body = margin + byte_in(window_at(w, margin, 0), "+<>");
	bool minus = window_at(w, margin, 0) == '-' && !window_has(w, margin, "---");
	body = window_skip_blanks(w, body + minus);
	bool item = minus && body == margin + 2;
	if (window_has(w, body, "- ")) {
		item = true;
		body = window_skip_blanks(w, body + 1);
	}
	return (struct redact_line){start, body, w.end, (size_t)(body - margin), item};
}

static const char *find_start(struct window w, const char *at, size_t limit)
{
	const char *floor = at - MIN((size_t)(at - w.start), limit);
	for (; at - floor >= LANES; at -= LANES) {
		unsigned breaks = lanes_bits(lanes_are(lanes_at(at - LANES), '\n'));
		if (breaks)
			return at - LANES + lanes_past_last(breaks);
	}
	while (at > floor && at[-1] != '\n')
		at--;
	return at == w.start || at[-1] == '\n' ? at : NULL;
}

bool line_around(struct window w, const char *at, struct redact_line *line)
{
	const char *start = find_start(w, at, LEAD_LIMIT);
	if (start)
		*line = line_from(w, start);
	return start != NULL;
}

const char *line_without_gutter(struct window w, const char *start, const char *at)
{
	struct redact_line line;
	for (const char *end = at; end - start >= 2; end--)
		if (end[-1] == '-' && ascii_is_digit(end[-2]))
			return line_around(w, at, &line) && line.body > start && line.body <= at
			               ? line.body
			               : start;
	return start;
}

bool line_led_by(struct window w, const char *at, struct redact_line *line)
{
	at -= at > w.start && window_quote(w, at - 1);
	int before = window_at(w, at, -1);
	if (before && before < 0x80 && !byte_in(before, "\n \t+-<>:|"))
		return false;
	if (before == ' ' && ascii_is_lower(window_at(w, at, -2)))
		return false;
	return line_around(w, at, line) && line->body == at;
}

bool line_after(struct window w, const char *at, struct redact_line *line)
{
	for (int blanks = 0; blanks <= NEIGHBOURS; blanks++) {
		at = memchr(at, '\n', (size_t)(w.end - at));
		if (!at)
			return false;
		*line = line_from(w, ++at);
		if (line->body < line->end)
			return true;
	}
	return false;
}

bool line_before(struct window w, const char *start, struct redact_line *line)
{
	for (int blanks = 0; blanks <= NEIGHBOURS && start > w.start; blanks++) {
		start = find_start(w, start - 1, SIZE_MAX);
		if (!start)
			return false;
		*line = line_from(w, start);
		if (line->body < line->end)
			return true;
	}
	return false;
}

static bool any_neighbour(struct window w, const struct redact_line *line,
                          bool (*test)(struct text body))
{
	struct redact_line near = *line;
	for (int i = 0; i < NEIGHBOURS && line_before(w, near.start, &near); i++)
		if (test(between(near.body, near.end)))
			return true;
	near = *line;
	for (int i = 0; i < NEIGHBOURS && line_after(w, near.end, &near); i++)
		if (test(between(near.body, near.end)))
			return true;
	return false;
}

static bool is_code(struct text body)
{
	struct window w = window_of(body);
	struct text first = between(w.start, window_skip_word(w, w.start, "_", REDACT_NAME));
	int after = window_at(w, w.start, (ptrdiff_t)first.len);
	if (byte_in(*w.start, "#;"))
		return false;
	return byte_in(w.end[-1], ";{(,") || byte_in(*w.start, "})") ||
	       (w.end[-1] == ')' && text_contains(body, "(") && !text_contains(body, "$(")) ||
	       text_ends_with(body, "):") || text_starts_with(body, "\"\"\"") ||
	       (byte_in(after, " .") && !window_skip_operator(w, w.start + first.len) &&
	        words_include("def class if elif for while return import from self this const let "
	                      "var val func fn raise",
	                      first));
}

bool line_is_among_code(struct window w, const struct redact_line *line)
{
	return any_neighbour(w, line, is_code);
}

/* Its value is in another script, or a capitalised phrase. */
static bool is_label(struct text body)
{
	struct window w = window_of(body);
	const char *key = w.start + window_quote(w, w.start);
	const char *at = window_skip_operator(w, window_skip_word(w, key, "_-. ", REDACT_NAME));
	if (!at)
		return false;
	at = window_skip_blanks(w, at);
	struct text value = window_text(w, at + window_quote(w, at), REDACT_JUDGED);
	for (size_t i = 0; i < value.len; i++)
		if ((unsigned char)value.data[i] >= 0x80)
			return true;
	return value.len && ascii_is_upper(value.data[0]) && text_contains(value, " ");
}

bool line_is_among_labels(struct window w, const struct redact_line *line)
{
	return any_neighbour(w, line, is_label);
}
