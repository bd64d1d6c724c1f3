#include "store/search/candidates.h"

#include "base/escape.h"
#include "store/index/pairs.h"
#include "store/search/candidates.sql.h"
#include "store/texts.h"

#include <string.h>

/* About a quarter of a second. */
#define PHRASE_MISSES_MAX 5000
/* Of so many evenly spaced matches, so many stand for hundreds that pass the filters. */
#define PROBES 128
#define PROBES_PASSING 4

struct passage_row {
	int64_t document;
	bool code;
	struct text pairs; /* until the next row is read */
	struct candidate candidate;
};

/* The queue of matches is a heap. */
static bool is_before(struct queued a, struct queued b)
{
	return a.score > b.score || (a.score == b.score && a.tie < b.tie);
}

static void sift_down(struct matches *matches, size_t at)
{
	struct queued *heap = matches->queue.items;
	struct queued moving = heap[at];
	for (size_t child; (child = 2 * at + 1) < matches->queue.len; at = child) {
		child += child + 1 < matches->queue.len && is_before(heap[child + 1], heap[child]);
		if (!is_before(heap[child], moving))
			break;
		heap[at] = heap[child];
	}
	heap[at] = moving;
}

static struct passage_row find_passage(struct db *db, const struct match *match)
{
	struct passage_row row = {.candidate.match = match};
	struct candidate *it = &row.candidate;
	if (!db_fetch(db, db_query(db, SQL_PASSAGE, DB_ARGS(db_int(match->passage))), NULL,
	              &row.document, &it->start, &it->size, &it->line, &row.code, &it->shape,
	              &it->length, &row.pairs))
		db_damaged(db, "the search index");
	return row;
}

/* Looks a document up once, for all its matches. */
static struct owner *document_of(struct candidates *candidates, struct match *match)
{
	static struct owner unowned;
	struct matches *matches = candidates->matches;
	if (match->document)
		return match->document;
	struct owner found;
	owner_find(candidates->arena, candidates->db, candidates->search,
	           find_passage(candidates->db, match).document, &found);
	match->document = &unowned;
	if (found.owned) {
		match->document = arena_alloc(candidates->arena, sizeof(found));
		*match->document = found;
	}
	for (size_t i = match_locate(matches, found.first + found.count - 1);
	     i < matches->list.len && matches->list.items[i].passage >= found.first; i++)
		matches->list.items[i].document = match->document;
	return match->document;
}

static void read_passage(struct candidates *candidates, int64_t text, int64_t start, int64_t size)
{
	candidates->text.len = 0;
	for (int64_t at = start; at < start + size; at = start + (int64_t)candidates->text.len) {
		int64_t number = at / (int64_t)BLOCK_SIZE;
		if (candidates->block_text != text || candidates->block_number != number) {
			candidates->block.len = 0;
			texts_read_block(candidates->db, text, number, &candidates->block);
			candidates->block_text = text;
			candidates->block_number = number;
		}
		struct text rest = text_from(buf_text(&candidates->block), (size_t)at % BLOCK_SIZE);
		if (rest.len == 0)
			break;
		buf_add(&candidates->text, text_slice(rest, 0, (size_t)(start + size - at)));
	}
	escape_remove(&candidates->text, 0);
}

void candidates_read(struct candidates *candidates, struct candidate *candidate)
{
	if (candidate->read)
		return;
	candidate->read = true;
	read_passage(candidates, candidate->document->text, candidate->start, candidate->size);
	struct text text = buf_text(&candidates->text);
	if (!mentions_find(candidates->mentions, candidate->start ? text : text_without_bom(text)))
		return;
	if (candidates->measuring)
		candidate->features = features_measure(candidates->mentions);
	candidate->snippets = snippets_cut(candidates->mentions, candidates->search->thorough);
}

static bool may_hold_phrases(const struct query *query, struct text pairs)
{
	list_each (phrase, &query->phrases)
		if (!pairs_may_hold(pairs, phrase->hashes.items, phrase->hashes.len))
			return false;
	return true;
}

bool candidates_has_phrases(struct candidates *candidates, struct candidate *candidate)
{
	if (!candidates->query->phrases.len)
		return true;
	candidates_read(candidates, candidate);
	candidates->phrase_misses += !candidate->snippets.len;
	candidates->gave_up = candidates->phrase_misses >= PHRASE_MISSES_MAX;
	return candidate->snippets.len;
}

struct candidate *candidates_take(struct candidates *candidates, struct match *match)
{
	if (match->state == MATCH_TAKEN)
		return NULL;
	match->state = MATCH_TAKEN;
	if (!document_of(candidates, match)->owned)
		return NULL;
	struct passage_row row = find_passage(candidates->db, match);
	const char *content = candidates->search->content;
	row.candidate.document = match->document;
	if (candidates->db->failed || (content && (strcmp(content, "code") == 0) != row.code) ||
	    !may_hold_phrases(candidates->query, row.pairs) ||
	    (candidates->measuring && !candidates_has_phrases(candidates, &row.candidate)))
		return NULL;
	struct candidate *candidate = arena_alloc(candidates->arena, sizeof(*candidate));
	*candidate = row.candidate;
	return candidate;
}

struct candidate *candidates_next(struct candidates *candidates)
{
	struct matches *matches = candidates->matches;
	struct queued *top = matches->queue.items;
	size_t most = candidates->search->rescored;
	if (candidates->measuring && most && candidates->measured++ == most)
		return NULL;
	while (matches->queue.len && !candidates->gave_up && !candidates->db->failed) {
		struct match *match = &matches->list.items[top->match];
		/* Finding a document costs more than the filter, unless it is known already. */
		if (!match->document && candidates->query->phrases.len &&
		    !may_hold_phrases(candidates->query, find_passage(candidates->db, match).pairs))
			match->state = MATCH_TAKEN;
		if (match->state == MATCH_WAITING && document_of(candidates, match)->ranked &&
		    !candidates->search->timeline) {
			match->state = MATCH_LOWERED;
			top->score *= REPEAT_FACTOR;
			sift_down(matches, 0);
			continue;
		}

		*top = top[--matches->queue.len];
		sift_down(matches, 0);
		struct candidate *candidate = candidates_take(candidates, match);
		if (candidate) {
			candidate->repeated = candidate->document->ranked;
			candidate->document->ranked = true;
			return candidate;
		}
	}
	return NULL;
}

bool candidates_abound(struct candidates *candidates)
{
	struct matches *matches = candidates->matches;
	size_t passing = 0;
	for (size_t i = 0; i < PROBES && passing < PROBES_PASSING && matches->list.len; i++)
		passing += document_of(candidates,
		                       &matches->list.items[i * matches->list.len / PROBES])
		                   ->owned;
	return passing >= PROBES_PASSING;
}

/* Within one moment, the order is that of arrival. */
static void order_by_time(struct candidates *candidates)
{
	struct matches *matches = candidates->matches;
	double most = 0;
	list_each (match, &matches->list)
		if (document_of(candidates, match)->owned)
			most = MAX(most, match_worth(matches, match->terms));
	candidates->most = most;
	matches->queue.len = 0;
	for (size_t i = 0; i < matches->list.len; i++) {
		const struct match *match = &matches->list.items[i];
		if (match->document->owned &&
		    match_worth(matches, match->terms) >= TIMELINE_SHARE * most)
			matches->queue.items[matches->queue.len++] = (struct queued){
				-(double)match->document->hit.time, (uint32_t)i, ~(uint32_t)i};
	}
}

struct candidates candidates_begin(struct db *db, const struct search *search,
                                   struct matches *matches, struct mentions *mentions)
{
	struct arena *arena = mentions->arena;
	struct candidates candidates = {arena,
	                                db,
	                                search,
	                                mentions->query,
	                                matches,
	                                mentions,
	                                .text.arena = arena,
	                                .block.arena = arena};
	if (search->timeline)
		order_by_time(&candidates);
	for (size_t i = matches->queue.len / 2; i-- > 0;)
		sift_down(matches, i);
	return candidates;
}
