#include "store/search/present.h"

#include "base/hash.h"
#include "store/index/tokenizer_table.h"
#include "store/record.h"
#include "store/search/edits.h"
#include "store/texts.h"

#include <stdlib.h>
#include <string.h>

/* Of a file that is only a part of the query. Its other edits come after all else. */
#define EDITS_IN_PLACE 3
/* A shorter prompt is a remark. */
#define QUESTION_WORDS 4

/* A hit to be: a passage, or with no candidate an edit of a file that the query names. */
struct page_slot {
	struct candidate *candidate;
	struct owner *document;
	double score;
};

typedef LIST(struct page_slot) page_slots;

struct hit_page {
	struct candidates *candidates;
	struct hits *hits;
	int64_t skip;
	page_slots given;
	page_slots later;   /* those that wait for their time, or for the end */
	struct table edits; /* by ref, those that have had their turn */
};

static uint64_t key_of(const struct candidate *candidate, uint64_t shape)
{
	return hash_text(text_of(candidate->document->hit.source),
	                 shape + candidate->document->hit.failed) ^
	       candidate->match->terms;
}

/* Whether another run of the command has shown this. `shown` has each key's first document. */
static bool was_shown(const struct table *shown, const struct candidate *candidate, uint64_t shape)
{
	uint64_t key = key_of(candidate, shape);
	const uint32_t *first =
		table_find(shown, (struct text){(char *)&key, sizeof(key)}, (uint32_t)key);
	return candidate->document->is_output && first &&
	       first[1] != (uint32_t)candidate->document->first;
}

static void note_shown(struct arena *arena, struct table *shown, const struct candidate *candidate,
                       uint64_t shape)
{
	uint64_t key = key_of(candidate, shape);
	struct text bytes = {(char *)&key, sizeof(key)};
	if (!table_find(shown, bytes, (uint32_t)key))
		table_add(arena, shown, bytes, (uint32_t)key,
		          &(uint32_t){(uint32_t)candidate->document->first}, 1);
}

static bool is_withheld(const struct search *search, struct owner *document)
{
	if (search->withholds && !document->judged)
		document->withheld =
			search->withholds(search->judge, document->hit.ref, document->is_subject);
	document->judged = true;
	return document->withheld;
}

/* The shape of the whole passage is asked first, since that takes no reading. */
static bool is_hit(struct candidates *candidates, struct table *shown, struct candidate *candidate)
{
	const struct search *search = candidates->search;
	if (candidate->document->withheld ||
	    was_shown(shown, candidate, (uint64_t)candidate->shape) ||
	    !candidates_has_phrases(candidates, candidate))
		return false;
	if (!candidate->document->is_output)
		return !is_withheld(search, candidate->document);
	candidates_read(candidates, candidate);
	uint64_t line = candidate->snippets.items[0].shape;
	bool repeats = was_shown(shown, candidate, line);
	if (!repeats && is_withheld(search, candidate->document))
		return false;
	note_shown(candidates->arena, shown, candidate, (uint64_t)candidate->shape);
	note_shown(candidates->arena, shown, candidate, line);
	return !repeats;
}

static const char *keep(struct arena *arena, const char *string)
{
	return string ? arena_string(arena, text_of(string)) : NULL;
}

/* Of an edit whose patch is withheld, the path alone may show. */
static struct text change_of(struct arena *arena, const struct candidates *candidates,
                             const struct owner *document)
{
	const struct search *search = candidates->search;
	if (!document->patch ||
	    (search->withholds && search->withholds(search->judge, document->hit.ref, false)))
		return (struct text){0};
	return edits_change(arena, candidates->db, document->patch);
}

static void add_hits(struct arena *arena, const struct hit_page *page, const struct page_slot *slot)
{
	struct hit hit = slot->document->hit;
	hit.source = keep(arena, hit.source);
	hit.path = keep(arena, hit.path);
	hit.session = keep(arena, hit.session);
	hit.host = keep(arena, hit.host);
	hit.state = owner_state(slot->document);
	hit.score = slot->score;
	struct text change = change_of(arena, page->candidates, slot->document);
	if (change.len || !slot->candidate) {
		hit.line = 1;
		hit.snippet = change.len ? change : text_of(hit.source);
		hit.quotes_source = !change.len;
		list_push(arena, &page->hits->list, hit);
		return;
	}
	int64_t above = texts_body(NULL, page->candidates->db, slot->document->about).lines;
	list_each (snippet, &slot->candidate->snippets) {
		hit.line = above + slot->candidate->line + snippet->lines_before;
		hit.snippet = arena_text(arena, snippet->text);
		list_push(arena, &page->hits->list, hit);
	}
}

/* An edit may be found by its path and by its patch. It shows in the way that came first. */
static bool was_found_otherwise(struct hit_page *page, const struct owner *document)
{
	int64_t ref = document->hit.ref;
	struct text key = {(char *)&ref, sizeof(ref)};
	if (document->hit.is_item || strcmp(document->hit.kind, event_kind_name(EVENT_EDIT)) != 0)
		return false;
	const uint32_t *first = table_find(&page->edits, key, (uint32_t)ref);
	if (!first)
		table_add(page->candidates->arena, &page->edits, key, (uint32_t)ref,
		          &(uint32_t){document->is_path}, 1);
	return first && first[1] != document->is_path;
}

static void give(struct hit_page *page, struct page_slot slot)
{
	if (page->hits->more || was_found_otherwise(page, slot.document) || page->skip-- > 0)
		return;
	page->hits->more = (int64_t)page->given.len == page->candidates->search->limit;
	if (!page->hits->more)
		list_push(page->candidates->arena, &page->given, slot);
}

/* Gives the first few edits of a file, and keeps the others for later. False if it has none. */
static bool give_edits(struct hit_page *page, const struct owner *path, double score, size_t few)
{
	struct candidates *candidates = page->candidates;
	owner_list edits = {0};
	struct filter filter = candidates->search->filter;
	filter.events = candidates->edits;
	owner_edits(candidates->arena, candidates->db, filter, path, &edits);
	for (size_t i = 0; i < edits.len; i++)
		if (i < few)
			give(page, (struct page_slot){NULL, &edits.items[i], score});
		else
			list_push(candidates->arena, &page->later,
			          (struct page_slot){.document = &edits.items[i]});
	return edits.len;
}

static int compare_times(const void *a, const void *b)
{
	const struct owner *first = ((const struct page_slot *)a)->document;
	const struct owner *second = ((const struct page_slot *)b)->document;
	if (first->hit.time != second->hit.time)
		return first->hit.time < second->hit.time ? -1 : 1;
	return first > second ? -1 : 1;
}

/* In a timeline each edit has its own place, which may be long before that of its path. */
static void schedule_edits(struct hit_page *page)
{
	const struct matches *matches = page->candidates->matches;
	list_each (queued, &matches->queue) {
		const struct owner *document = matches->list.items[queued->match].document;
		if (edits_naming(page->candidates->search->query, document))
			give_edits(page, document, 0, 0);
	}
	if (page->later.len)
		qsort(page->later.items, page->later.len, sizeof(struct page_slot), compare_times);
}

static void give_later(struct hit_page *page, int64_t until)
{
	for (; page->later.len && page->later.items->document->hit.time <= until; page->later.len--)
		give(page, *page->later.items++);
}

/* Whether the query was made from this prompt. One word in common with a remark does not tell. */
static bool gave_the_query(const struct candidates *candidates, const struct candidate *prompt)
{
	size_t sought = query_count_sought(candidates->query);
	return 2 * (size_t)__builtin_popcountll(prompt->match->terms) > sought &&
	       (sought > 1 || prompt->length >= QUESTION_WORDS);
}

static void place(struct hit_page *page, struct candidate *candidate, int64_t question)
{
	const struct search *search = page->candidates->search;
	struct owner *document = candidate->document;
	struct page_slot slot = {candidate, document, candidate->score};
	enum edits_naming naming = edits_naming(search->query, document);
	if (search->timeline) {
		give_later(page, document->hit.time);
		if (!naming || strcmp(document->hit.kind, event_kind_name(EVENT_EDIT)) != 0)
			give(page, slot);
	} else if (document->hit.ref == question && gave_the_query(page->candidates, candidate)) {
		slot.score = 0;
		list_push(page->candidates->arena, &page->later, slot);
	} else if (!naming || !give_edits(page, document, slot.score,
	                                  naming == EDITS_ASKED_FOR ? SIZE_MAX : EDITS_IN_PLACE)) {
		give(page, slot);
	}
}

/* Whoever asks for "a.c" wants its edits before the outputs that list it. "a" may be any word. */
static void lead_with_files(struct scorer *scorer)
{
	struct text query = scorer->candidates->search->query;
	struct candidate **best = scorer->best.items;
	if (!text_contains(query, ".") && !text_contains(query, "/"))
		return;
	for (size_t i = 0, led = 0; i < scorer->best.len; i++) {
		struct candidate *file = best[i];
		if (edits_naming(query, file->document) != EDITS_ASKED_FOR)
			continue;
		file->score = best[0]->score;
		memmove(best + led + 1, best + led, (i - led) * sizeof(struct candidate *));
		best[led++] = file;
	}
}

void present_hits(struct arena *arena, struct scorer *scorer, struct hits *hits)
{
	struct candidates *candidates = scorer->candidates;
	const struct search *search = candidates->search;
	const struct query *query = candidates->query;
	const struct matches *matches = candidates->matches;
	struct mentions *mentions = candidates->mentions;
	struct hit_page page = {candidates, hits, .skip = search->offset};
	struct table shown = {0};
	table_clear(candidates->arena, &shown);
	table_clear(candidates->arena, &page.edits);
	int64_t question = matches->list.len ? owner_open_question(candidates->db, search) : 0;
	if (search->timeline)
		schedule_edits(&page);
	lead_with_files(scorer);
	for (struct candidate *candidate; !hits->more && (candidate = score_next(scorer));) {
		struct match_moment moment = {candidate->document->hit.time,
		                              candidate->match->passage};
		if (!match_is_before(moment, matches->horizon))
			break;
		bool hit = is_hit(candidates, &shown, candidate);
		/* To tell of a match that rests on corrections alone would spell its words out. */
		if (!hits->withheld && candidate->match->terms & ~matches->corrected)
			hits->withheld = keep(arena, candidate->document->withheld);
		if (hit)
			place(&page, candidate, question);
	}
	give_later(&page, matches->horizon.time - 1);
	/* Scoring has read passages that may be withheld. No spelling may come from those. */
	bool reads_again = search->withholds && matches->corrected;
	if (reads_again)
		memset(mentions->spellings, 0, sizeof(mentions->spellings));
	list_each (slot, &page.given) {
		if (slot->candidate) {
			slot->candidate->read &= !reads_again;
			candidates_read(candidates, slot->candidate);
		}
		add_hits(arena, &page, slot);
	}
	for (size_t i = 0; i < query->count; i++)
		if (mentions->spellings[i].len)
			list_push(arena, &hits->corrections,
			          (struct correction){arena_text(arena, query->terms[i].word),
			                              arena_text(arena, mentions->spellings[i])});
	hits->sought = query_count_sought(query);
	hits->worth = match_worth(matches, query_all(query));
	hits->capped = matches->capped;
	hits->gave_up = candidates->gave_up;
}
