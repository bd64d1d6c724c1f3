#include "ingest/error_key.h"

#include "base/buf.h"
#include "base/hash.h"

#include <string.h>

/* A message that names nothing needs so many words to be told from others. */
#define DISTINCTIVE_WORDS 7

/* These tables hold no pointers, which a hook would have to relocate at each start. */

/* In any case. The message follows such a mark. */
static const char headings[][16] = {
	"error: ", "error[",  "error ts", "error cs", "[error] ",     "exception: ", "error) ",
	"fatal: ", "panic: ", "denied: ", "exist: ",  "configured: ", "npm error ",  "npm err! ",
};
/* The message is the whole line. */
static const char causes[][24] = {
	"undefined reference", "undefined: ", "no module named", "cannot find",  "no rule to make",
	"could not resolve",   "unresolved ", "not found",       "no such file",
};
/* These tell failures apart, but one test can fail for many reasons. */
static const char test_names[][12] = {"FAIL: ", "FAILED ",     "--- FAIL",
                                      "FAIL ",  "ERROR: test", "● "};
/* Slips of the pen, and what tools say after any error. */
static const char generic[][28] = {
	"syntaxerror",     "syntax error",       "indentationerror",  "taberror",
	"error: expected", "unexpected token",   "could not compile", "aborting due",
	"ld returned",     "exit status",        "exit code",         "command failed",
	"build failed",    "compilation failed", "test failed",       "tests failed",
	"complete log",    "is not true",        "is not false",      "failed to push some refs",
	"timed out",       "lifecycle",
};

/* The offset after the first of a table's phrases that the line has, or 0. */
#define FIND(line, table) find(line, (const char *)(table), sizeof((table)[0]), COUNT(table))

static size_t find(struct text line, const char *table, size_t width, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct text phrase = text_of(table + i * width);
		size_t at = text_find_folded(line, phrase);
		if (at != TEXT_NOT_FOUND)
			return at + phrase.len;
	}
	return 0;
}

static bool names_a_test(struct text line)
{
	for (size_t i = 0; i < COUNT(test_names); i++)
		if (text_starts_with(line, test_names[i]))
			return !text_starts_with(line, "FAILED (");
	return false;
}

static bool is_in_name(char c)
{
	return ascii_is_alnum(c) || (c && strchr("_-.@+~", c));
}

/* How many bytes at `at` differ from one run or checkout to the next. */
static size_t varying(struct text line, size_t at)
{
	struct text before = text_slice(line, 0, at);
	struct text rest = text_from(line, at);
	size_t len = 0;
	if (at && ascii_is_alnum(line.data[at - 1]))
		return 0;
	if (rest.data[0] == '/' && (at == 0 || !is_in_name(line.data[at - 1]))) {
		for (size_t i = 0;
		     i < rest.len && (rest.data[i] == '/' || is_in_name(rest.data[i])); i++)
			len = rest.data[i] == '/' ? i + 1 : len;
		return len;
	}
	if (text_starts_with(rest, "0x")) {
		while (len < rest.len && ascii_is_alnum(rest.data[len]))
			len++;
		return len;
	}
	while (len < rest.len && (ascii_is_digit(rest.data[len]) || (len && rest.data[len] == '.')))
		len++;
	struct text after = text_from(rest, len);
	bool place = text_ends_with(before, ":") || text_ends_with(before, "line ") ||
	             (text_ends_with(before, "(") && text_starts_with(after, ",")) ||
	             (text_ends_with(before, ",") && text_starts_with(after, ")"));
	return place || text_starts_with(after, "ms") || text_starts_with(after, "s") ? len : 0;
}

static struct text normalise(struct arena *arena, struct text line)
{
	struct buf out = {.arena = arena};
	for (size_t at = 0; at < line.len;) {
		size_t skipped = varying(line, at);
		if (!skipped)
			buf_add_char(&out, line.data[at]);
		at += MAX(skipped, 1);
	}
	return buf_text(&out);
}

/* Whether it quotes a name, or has one that only code would: a_b, a.b, a/b or aB. */
static bool names_something(struct text message)
{
	for (size_t i = 1; i + 1 < message.len; i++) {
		char before = message.data[i - 1];
		char c = message.data[i];
		bool quote =
			strchr("'\"`", before) || text_ends_with(text_slice(message, 0, i), "‘");
		if (!ascii_is_alpha(message.data[i + 1]))
			continue;
		if ((quote && ascii_is_alpha(c)) || (ascii_is_lower(before) && ascii_is_upper(c)) ||
		    (ascii_is_alnum(before) && strchr("_./", c)))
			return true;
	}
	return false;
}

int64_t error_key_of(struct arena *arena, struct text lines)
{
	int_list hashes = {0};
	uint64_t key = 0;
	bool distinctive = false;
	for (struct text line; text_split(&lines, '\n', &line);) {
		line = normalise(arena, text_trim(line));
		size_t heading = FIND(line, headings);
		bool test = names_a_test(line);
		if (FIND(line, generic) || !(heading || test || FIND(line, causes)))
			continue;
		struct text message = text_from(line, heading);
		distinctive |= (!test || (heading && !text_starts_with(line, "ERROR: "))) &&
		               (names_something(message) ||
		                text_count(message, ' ') + 1 >= DISTINCTIVE_WORDS);

		/* Neither order nor repetition counts: tests run in parallel. */
		int64_t hash = (int64_t)hash_text(line, 0);
		bool known = false;
		list_each (other, &hashes)
			known |= *other == hash;
		list_push(arena, &hashes, hash);
		key ^= known ? 0 : (uint64_t)hash;
	}
	return distinctive ? (int64_t)(key >> 1) : 0;
}
