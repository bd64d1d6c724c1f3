#include "ingest/run/matcher.h"

#include "base/printer.h"
#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	WORDS_MAX = 16,    /* of one query */
	ROW_SIZE = 320,    /* a longer line is taken as several rows */
	ROW_SLACK = 80,    /* how far back a row may end, so as not to split a word */
	ROWS_AFTER = 2,    /* a passage is the row before a match, the match and these */
	PASSAGES_MAX = 48, /* kept for one query */
	ALIKE_MAX = 8,     /* of those, with the same words: the first ones and the last */
	STEM_MIN = 4,      /* a shorter stem matches too much */
	HEADING_SIZE = 60,
};

static const char *const fillers[] = {"a",   "an",   "and",   "any",   "are", "find", "for", "how",
                                      "in",  "is",   "of",    "on",    "or",  "show", "the", "to",
                                      "was", "what", "where", "which", "why", "with", NULL};
static const char *const endings[] = {"ures", "ure", "ies", "ied", "ing", "ed", "es", "s", "y"};

struct row {
	int64_t serial; /* from 1; 0 for no row */
	int64_t line;
	size_t len;
	char text[ROW_SIZE];
};

struct passage {
	unsigned words; /* a bit for each that its matching row holds */
	double score;
	size_t count;
	struct row rows[2 + ROWS_AFTER];
};

struct query {
	struct text text;
	text_list words;
	int64_t rows_with[WORDS_MAX];
	int64_t matches;
	int64_t last_kept; /* the serial of the newest passage's match */
	LIST(struct passage) passages;
};

struct matcher {
	struct arena *arena;
	LIST(struct query) queries;
	struct row previous;
	struct row row;
};

static bool in_word(char c)
{
	return ascii_is_alnum(c) || c == '_' || (c & 0x80);
}

static struct text stem(struct text word)
{
	for (size_t i = 0; i < COUNT(endings); i++)
		if (word.len >= STEM_MIN + strlen(endings[i]) && text_ends_with(word, endings[i]))
			return text_slice(word, 0, word.len - strlen(endings[i]));
	return word;
}

static text_list words_of(struct arena *arena, struct text query)
{
	text_list words = {0};
	char *lower = arena_string(arena, query);
	for (size_t i = 0; i < query.len; i++)
		lower[i] = ascii_lower(lower[i]);
	for (size_t start = 0, end = 0; start < query.len && words.len < WORDS_MAX - 1;
	     start = ++end) {
		while (end < query.len && in_word(lower[end]))
			end++;
		struct text word = {lower + start, end - start};
		if (word.len && text_lookup(word, fillers) < 0)
			list_push(arena, &words, stem(word));
	}
	/* The whole query counts as one more word, so that the exact phrase ranks first. */
	struct text phrase = text_trim((struct text){lower, query.len});
	if (phrase.len && (words.len != 1 || words.items[0].len != phrase.len))
		list_push(arena, &words, phrase);
	return words;
}

struct matcher *matcher_new(struct arena *arena, const text_list *queries)
{
	struct matcher *matcher = arena_alloc(arena, sizeof(*matcher));
	*matcher = (struct matcher){arena, .row = {.serial = 1, .line = 1}};
	list_each (text, queries)
		list_push(arena, &matcher->queries,
		          (struct query){*text, .words = words_of(arena, *text)});
	return matcher;
}

static double score(const struct query *query, unsigned words, int64_t rows)
{
	double sum = 0;
	for (size_t i = 0; i < query->words.len; i++)
		if (words & 1U << i)
			sum += log(1 + (double)rows / (double)query->rows_with[i]);
	return sum;
}

/* Where a new passage goes: NULL if all that are kept are better. */
static struct passage *place_for(struct matcher *matcher, struct query *query, unsigned words)
{
	size_t alike = 0;
	list_each (passage, &query->passages)
		if (passage->words == words && ++alike == ALIKE_MAX)
			return passage;
	if (query->passages.len < PASSAGES_MAX) {
		list_push(matcher->arena, &query->passages, (struct passage){0});
		return &query->passages.items[query->passages.len - 1];
	}
	struct passage *worst = NULL;
	double lowest = score(query, words, matcher->row.serial);
	list_each (passage, &query->passages) {
		double own = score(query, passage->words, matcher->row.serial);
		if (own < lowest) {
			lowest = own;
			worst = passage;
		}
	}
	return worst;
}

static void match_row(struct matcher *matcher, struct query *query, struct text lower)
{
	const struct row *row = &matcher->row;
	if (row->serial <= query->last_kept + ROWS_AFTER)
		list_each (passage, &query->passages)
			if (passage->count < COUNT(passage->rows))
				passage->rows[passage->count++] = *row;
	unsigned words = 0;
	for (size_t i = 0; i < query->words.len; i++) {
		if (text_find(lower, query->words.items[i]) != TEXT_NOT_FOUND) {
			words |= 1U << i;
			query->rows_with[i]++;
		}
	}
	query->matches += words != 0;
	struct passage *passage = words ? place_for(matcher, query, words) : NULL;
	if (!passage)
		return;
	passage->words = words;
	passage->count = 2;
	passage->rows[0] = matcher->previous;
	passage->rows[1] = *row;
	query->last_kept = row->serial;
}

/* Ends the row after `len` bytes. The rest begins the next. */
static void end_row(struct matcher *matcher, size_t len)
{
	struct row *row = &matcher->row;
	size_t rest = row->len - len;
	char lower[ROW_SIZE];
	row->len = len;
	for (size_t i = 0; i < len; i++)
		lower[i] = ascii_lower(row->text[i]);
	list_each (query, &matcher->queries)
		match_row(matcher, query, (struct text){lower, len});
	matcher->previous = *row;
	memmove(row->text, row->text + len, rest);
	row->len = rest;
	row->serial++;
}

static size_t break_in(const struct row *row)
{
	for (size_t len = ROW_SIZE; len > ROW_SIZE - ROW_SLACK; len--)
		if (!in_word(row->text[len - 1]))
			return len;
	return text_head((struct text){row->text, ROW_SIZE}, ROW_SIZE - 1).len;
}

void matcher_feed(void *object, struct text piece)
{
	struct matcher *matcher = object;
	struct row *row = &matcher->row;
	while (piece.len) {
		struct text part = text_slice(piece, 0, ROW_SIZE - row->len);
		size_t end = text_find(part, TEXT("\n"));
		part = text_slice(part, 0, end);
		memcpy(row->text + row->len, part.data, part.len);
		row->len += part.len;
		piece = text_from(piece, part.len + (end != TEXT_NOT_FOUND));
		if (end != TEXT_NOT_FOUND) {
			end_row(matcher, row->len);
			row->line++;
		} else if (row->len == ROW_SIZE) {
			end_row(matcher, break_in(row));
		}
	}
}

static int best_first(const void *left, const void *right)
{
	const struct passage *a = left;
	const struct passage *b = right;
	if (a->score != b->score)
		return a->score > b->score ? -1 : 1;
	return a->rows[1].serial < b->rows[1].serial ? -1 : 1;
}

/* The rows chosen for one query, in the output's order. */
struct choice {
	struct {
		int64_t serial;
		struct text text;
	} rows[PASSAGES_MAX * (2 + ROWS_AFTER)];
	size_t count;
	size_t room;
};

/* False if there is no room for the row. */
static bool choose(struct arena *arena, struct choice *choice, const struct row *row)
{
	size_t at = 0;
	while (at < choice->count && choice->rows[at].serial < row->serial)
		at++;
	if (!row->len || (at < choice->count && choice->rows[at].serial == row->serial))
		return true;
	struct text text = printer_one_line(arena, (struct text){row->text, row->len}, ROW_SIZE);
	text = text_of(arena_printf(arena, "%" PRId64 ": %.*s\n", row->line, TEXT_ARGS(text)));
	if (text.len > choice->room)
		return false;
	choice->room -= text.len;
	memmove(&choice->rows[at + 1], &choice->rows[at],
	        (choice->count++ - at) * sizeof(choice->rows[0]));
	choice->rows[at].serial = row->serial;
	choice->rows[at].text = text;
	return true;
}

static void write_query(struct matcher *matcher, struct query *query, size_t budget,
                        struct buf *out)
{
	struct arena *arena = matcher->arena;
	const char *heading = arena_printf(arena, "# %s: %s\n",
	                                   printer_one_line(arena, query->text, HEADING_SIZE).data,
	                                   units_count(arena, query->matches, "matching line"));
	if (strlen(heading) > budget)
		return;
	buf_add_string(out, heading);
	if (query->passages.len == 0)
		return;
	list_each (passage, &query->passages)
		passage->score = score(query, passage->words, matcher->row.serial);
	qsort(query->passages.items, query->passages.len, sizeof(struct passage), best_first);

	/* The matches come first, and their surroundings get what room is left. */
	struct choice choice = {.room = budget - strlen(heading)};
	size_t taken = 0;
	list_each (passage, &query->passages) {
		if (passage->score < query->passages.items[0].score / 2 || taken == ALIKE_MAX ||
		    !choose(arena, &choice, &passage->rows[1]))
			break;
		taken++;
	}
	for (size_t i = 0; i < taken; i++)
		for (size_t j = 0; j < query->passages.items[i].count; j++)
			choose(arena, &choice, &query->passages.items[i].rows[j]);
	for (size_t i = 0; i < choice.count; i++)
		buf_add(out, choice.rows[i].text);
}

void matcher_write(struct matcher *matcher, size_t budget, struct buf *out)
{
	if (matcher->row.len)
		end_row(matcher, matcher->row.len);
	size_t end = out->len + budget;
	size_t left = matcher->queries.len;
	list_each (query, &matcher->queries)
		write_query(matcher, query, (end - out->len) / left--, out);
}
