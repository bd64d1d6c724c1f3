#include "ingest/run/intent.h"

#include "base/printer.h"
#include "store/index/index.h"
#include "store/insert.h"
#include "store/search/search.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* So much is indexed in some 10 ms. A longer output is skimmed. */
#define WHOLE_MAX ((size_t)128 << 10)
#define HITS_MAX 8
/* How many times a hit's score the best may have. Excerpts differ by their lengths too. */
#define SPREAD 2
#define EXCERPT_SPREAD 4
#define HEADING_SIZE 60
/* More than a snippet has. */
#define LINE_SIZE 320

struct intent {
	struct arena *arena;
	const text_list *queries;
	struct buf whole;
	struct skim *skim; /* once the output is too long for that */
};

struct intent *intent_new(struct arena *arena, const text_list *queries)
{
	struct intent *intent = arena_alloc(arena, sizeof(*intent));
	*intent = (struct intent){arena, queries, .whole.arena = arena};
	return intent;
}

void intent_feed(void *object, struct text piece)
{
	struct intent *intent = object;
	if (!intent->skim && intent->whole.len + piece.len > WHOLE_MAX) {
		intent->skim = skim_new(intent->arena, intent->queries);
		skim_feed(intent->skim, buf_text(&intent->whole));
	}
	if (intent->skim)
		skim_feed(intent->skim, piece);
	else
		buf_add(&intent->whole, piece);
}

/* Under one label, like texts would count as repeats. A label with words could be matched. */
static struct text label_of(struct arena *arena, size_t number)
{
	struct buf label = {.arena = arena};
	for (; number; number /= 2)
		buf_add_char(&label, number % 2 ? '+' : '=');
	return buf_text(&label);
}

/* Each excerpt is an item, and its ref is its number, from 1. */
static bool index_excerpts(struct arena *arena, struct store *store, const excerpt_list *excerpts,
                           struct error *err)
{
	db_begin(&store->db, DB_WRITE);
	for (size_t number = 1; number <= excerpts->len; number++) {
		struct item item = {.ref = (int64_t)number,
		                    .kind = ITEM_OUTPUT,
		                    .source = label_of(arena, number),
		                    .path = TEXT(""),
		                    .body = body_of(arena, excerpts->items[number - 1].text)};
		insert_record(store, &(struct record){.item = item});
	}
	return insert_commit(store, err) && index_update(store, err);
}

/* Among equals, the earlier stays first. */
static void keep_if_best(struct arena *arena, struct hits *best, const struct hit *hit)
{
	size_t at = best->list.len;
	while (at && best->list.items[at - 1].score < hit->score)
		at--;
	if (at == HITS_MAX)
		return;
	if (best->list.len < HITS_MAX)
		list_push(arena, &best->list, (struct hit){0});
	struct hit *place = &best->list.items[at];
	memmove(place + 1, place, (best->list.len - at - 1) * sizeof(*place));
	*place = *hit;
}

/* Fills in the best hits of each query, with their lines in the output. */
static bool search_excerpts(const struct intent *intent, const excerpt_list *excerpts,
                            struct hits *best, struct error *err)
{
	struct store *store = store_open_blank(&(struct project){0}, err);
	bool ok = store && index_excerpts(intent->arena, store, excerpts, err);
	for (size_t i = 0; ok && i < intent->queries->len; i++) {
		struct search search = {intent->queries->items[i], HITS_MAX, .thorough = true};
		struct hits hits;
		ok = search_run(intent->arena, store, &search, &hits, err);
		list_each (hit, &hits.list) {
			hit->line += excerpts->items[hit->ref - 1].lines_before;
			keep_if_best(intent->arena, &best[i], hit);
		}
	}
	store_close(store);
	return ok;
}

static int compare_lines(const void *a, const void *b)
{
	int64_t first = ((const struct hit *)a)->line;
	int64_t second = ((const struct hit *)b)->line;
	return (first > second) - (first < second);
}

/* The first `count` hits in the output's order, each with at most so many `lines`. */
static struct text print_hits(struct arena *arena, const struct hits *best, size_t count,
                              int64_t lines)
{
	struct hit hits[HITS_MAX];
	struct buf out = {.arena = arena};
	memcpy(hits, best->list.items, count * sizeof(*hits));
	qsort(hits, count, sizeof(*hits), compare_lines);
	for (size_t i = 0; i < count; i++) {
		int64_t gap = i + 1 < count ? hits[i + 1].line - hits[i].line : lines;
		struct text line;
		for (int64_t n = 0;
		     n < MIN(MAX(gap, 1), lines) && text_split(&hits[i].snippet, '\n', &line); n++)
			buf_printf(&out, "%" PRId64 ": %s\n", hits[i].line + n,
			           printer_one_line(arena, line, LINE_SIZE).data);
	}
	return buf_text(&out);
}

/* What does not fit loses the lines after its matches, and then its worst matches. */
static struct text fit_hits(struct arena *arena, const struct hits *best, double spread,
                            size_t room)
{
	size_t count = 0;
	list_each (hit, &best->list)
		count += spread * hit->score >= best->list.items[0].score;
	for (int64_t lines = INT64_MAX; count; count -= lines == 1, lines = 1) {
		struct text text = print_hits(arena, best, count, lines);
		if (text.len <= room)
			return text;
	}
	return TEXT("");
}

void intent_write(struct intent *intent, size_t budget, struct buf *out)
{
	struct arena *arena = intent->arena;
	excerpt_list excerpts = {0};
	if (intent->skim)
		excerpts = skim_finish(intent->skim);
	else if (intent->whole.len)
		list_push(arena, &excerpts, (struct skim_excerpt){0, buf_text(&intent->whole)});
	struct hits found[INTENT_QUERIES_MAX] = {0};
	struct error err;
	bool ok = !excerpts.len || search_excerpts(intent, &excerpts, found, &err);
	size_t end = out->len + budget;
	for (size_t i = 0; i < intent->queries->len; i++) {
		const struct hits *best = &found[i];
		size_t room = (end - out->len) / (intent->queries->len - i);
		const char *outcome = !ok              ? err.message
		                      : best->list.len ? "best matches"
		                                       : "no match";
		const char *heading = arena_printf(
			arena, "# %s: %s\n",
			printer_one_line(arena, intent->queries->items[i], HEADING_SIZE).data,
			outcome);
		if (strlen(heading) > room)
			continue;
		buf_add_string(out, heading);
		buf_add(out, fit_hits(arena, best, intent->skim ? EXCERPT_SPREAD : SPREAD,
		                      room - strlen(heading)));
	}
}
