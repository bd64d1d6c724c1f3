/*
 * Finds the matches of a query in the index, and gives each its first score.
 *
 *  1. Read each term's newest postings, and correct a term that has none.
 *  2. Weigh the terms: the rarer, the more.
 *  3. With a filter, a phrase or a timeline, read them again through the sieve.
 *  4. Read the older postings of common terms that can still matter.
 *  5. Merge the postings by passage: see matches.c.
 */
#include "store/search/match.h"

#include "store/index/index.h"
#include "store/index/spelling.h"
#include "store/search/oldest.h"

#include <math.h>

/* About 5 ms of reading, shared out between the terms, */
#define POSTINGS_MAX 30000
/* but a term with no more passages than this is never common. */
#define POSTINGS_MIN 3000
/* Nor is any term in an index of no more passages than this. */
#define SMALL_INDEX 28000
/* A term is read at once, and whole, if no more than this many times its room pass the sieve. */
#define ROOMS_AT_ONCE 3
/* How many passages of the rarest terms are looked up among the older ones of a common term. */
#define RARE_POSTINGS 1000
/* For how many common terms. Any more would hardly change the order. */
#define COMPLETED_MAX 6
/* Of a word that was not typed as it stands. */
#define CORRECTION_WEIGHT 0.7
#define CORRECTIONS_MAX 4
/* Of a stop word, beside the average of the other terms. */
#define STOP_WEIGHT 0.15

struct finder {
	struct arena *arena;
	struct store *store;
	struct query *query;
	struct matches *matches;
	struct sieve *sieve;
	bool sifting; /* whether postings are read through it */
	size_t passages;
	size_t room; /* for each term */
};

/* Reads the postings that pass the sieve. True if there were more than there is room for. */
static bool read_sifted(struct finder *finder, struct postings_request request)
{
	if (!finder->sifting)
		return postings_read(finder->arena, finder->store, &request);
	request.tags = finder->sieve->tags;
	request.within = &finder->sieve->passing;
	for (int64_t from = request.span.last; sieve_next_span(finder->sieve, from, &request.span);
	     from = request.span.first - 1)
		if (postings_read(finder->arena, finder->store, &request))
			return true;
	return false;
}

/* Adds at most `room` postings of the expression's first term, from before those that it has. */
static bool read_older(struct finder *finder, const char *expression, size_t room,
                       struct postings *postings)
{
	const int_list *list = &postings->list;
	int64_t last = list->len ? posting_passage(list->items[list->len - 1]) - 1 : INT64_MAX;
	return read_sifted(finder,
	                   (struct postings_request){expression, .into = {postings}, .terms = 1,
	                                             .span = {0, last}, .room = room});
}

static const char *quoted(struct finder *finder, struct text term)
{
	return postings_quoted(finder->arena, term);
}

/* How many passages pass the sieve, if they are known and lie all over the index. Else SIZE_MAX. */
static size_t count_scattered(struct sieve *sieve)
{
	if (sieve->floor || sieve->tags)
		return SIZE_MAX;
	int64_t cost = 0; /* of reading the spans one by one, in passages that are read at once */
	for (struct span span = {.first = INT64_MAX};
	     sieve_next_span(sieve, span.first - 1, &span);)
		cost += 2 * (span.last - span.first + SIEVE_GAP_MIN);
	return cost > sieve->newest ? bits_count(&sieve->passing) : SIZE_MAX;
}

static struct postings read_term(struct finder *finder, struct text term)
{
	struct postings postings = {0};
	size_t most = finder->sifting ? count_scattered(finder->sieve) : finder->passages;
	if (most <= finder->room * (finder->sifting ? ROOMS_AT_ONCE : 1))
		postings_read(finder->arena, finder->store,
		              &(struct postings_request){
				      quoted(finder, term), .into = {&postings}, .terms = 1,
				      .span = SPAN_ALL, .room = most, .at_once = true,
				      .within = finder->sifting ? &finder->sieve->passing : NULL});
	else
		postings.common = read_older(finder, quoted(finder, term), finder->room, &postings);
	return postings;
}

/* Takes the most frequent of the words that may have been meant. */
static void correct(struct finder *finder, size_t index)
{
	struct query_term *term = &finder->query->terms[index];
	struct postings *best = &finder->matches->postings[index];

	text_list spellings = spelling_suggest(finder->arena, &finder->store->db, term->word,
	                                       finder->sieve->search->thorough);
	list_each (spelling, &spellings) {
		struct postings postings = read_term(finder, *spelling);
		if (postings.list.len > best->list.len) {
			*best = postings;
			term->text = *spelling;
		}
	}
	if (best->list.len == 0)
		return;
	term->number = tokenizer_number(finder->store->searcher->tokenizer, term->text);
	term->weight *= CORRECTION_WEIGHT;
	finder->matches->corrected |= query_bit(index);
}

static int64_t oldest_of(const struct postings *postings)
{
	return posting_passage(postings->list.items[postings->list.len - 1]);
}

static void weigh_terms(struct finder *finder, struct index_size size)
{
	double passages = (double)size.passages;
	double sum = 0;
	double counted = 0;
	int64_t newest = finder->sieve->newest;
	for (size_t i = 0; i < finder->query->count; i++) {
		struct postings *postings = &finder->matches->postings[i];
		double found = (double)postings->list.len;
		if (postings->common)
			found *= MAX(passages / (double)MAX(newest - oldest_of(postings), 1), 1);
		found = MIN(found, passages);
		postings->idf = finder->query->terms[i].weight *
		                log(1 + (passages - found + 0.5) / (found + 0.5));
		if (!finder->query->terms[i].stop && found > 0) {
			sum += postings->idf;
			counted++;
		}
	}
	for (size_t i = 0; i < finder->query->count; i++)
		if (finder->query->terms[i].stop)
			finder->matches->postings[i].idf = STOP_WEIGHT * sum / MAX(counted, 1);
	finder->matches->usual_length = (double)size.words / passages;
	for (int column = 0; column < TERM_COLUMNS; column++)
		finder->matches->saturation[column] = match_saturate(finder->matches, column, 0);
}

/* The rarest terms, joined by OR. Gives their number of postings. */
static size_t choose_rare(struct finder *finder, struct buf *expression)
{
	const struct postings *postings = finder->matches->postings;
	size_t total = 0;
	for (uint64_t taken = 0;;) {
		size_t rarest = SIZE_MAX;
		for (size_t i = 0; i < finder->query->count; i++)
			if (!(taken & query_bit(i)) && postings[i].list.len &&
			    !postings[i].common &&
			    (rarest == SIZE_MAX ||
			     postings[i].list.len < postings[rarest].list.len))
				rarest = i;
		if (rarest == SIZE_MAX ||
		    (total && total + postings[rarest].list.len > RARE_POSTINGS))
			return total;
		buf_printf(expression, "%s%s", total ? " OR " : "",
		           quoted(finder, finder->query->terms[rarest].text));
		total += postings[rarest].list.len;
		taken |= query_bit(rarest);
	}
}

/* However old a passage with a rare term is, its common terms count. */
static void complete_common(struct finder *finder)
{
	struct buf rare = {.arena = finder->arena};
	size_t room = choose_rare(finder, &rare);
	bool typed_rare = false;
	size_t completed = 0;
	for (size_t i = 0; i < finder->query->count; i++) {
		struct postings *postings = &finder->matches->postings[i];
		typed_rare |=
			!finder->query->terms[i].join && postings->list.len && !postings->common;
		finder->matches->capped |= postings->common;
		if (postings->common && room && completed++ < COMPLETED_MAX)
			read_older(finder,
			           arena_printf(finder->arena, "%s AND (%s)",
			                        quoted(finder, finder->query->terms[i].text),
			                        buf_string(&rare)),
			           room, postings);
	}
	finder->matches->capped &= !typed_rare;
}

/* The terms that every match has: those of phrases, with their stop words. */
static uint64_t phrase_terms(const struct query *query)
{
	uint64_t terms = query->required;
	list_each (phrase, &query->phrases)
		list_each (number, &phrase->numbers)
			for (size_t i = 0; i < query->count; i++)
				if (query->terms[i].stop && query->terms[i].number == *number)
					terms |= query_bit(i);
	return terms;
}

static void add_conjunction(struct finder *finder, uint64_t terms, struct buf *expression)
{
	for (size_t i = 0; i < finder->query->count; i++)
		if (terms & query_bit(i))
			buf_printf(expression, "%s ", quoted(finder, finder->query->terms[i].text));
}

/* Reads the passages that have all words of the phrases, for which FTS5 can skip the others. */
static void complete_phrases(struct finder *finder)
{
	const struct query *query = finder->query;
	struct postings *postings = finder->matches->postings;
	struct postings_request request = {.span = SPAN_ALL, .room = finder->passages};
	struct buf all = {.arena = finder->arena};
	add_conjunction(finder, query->required, &all);
	add_conjunction(finder, phrase_terms(query) & ~query->required, &all);
	request.expression = buf_string(&all);
	for (size_t i = 0; i < query->count; i++) {
		if (query->required & query_bit(i)) {
			postings[i].list.len = 0;
			request.into[request.terms++] = &postings[i];
		}
	}
	read_sifted(finder, request);

	size_t found = postings[__builtin_ctzll(query->required)].list.len;
	for (size_t i = 0; i < query->count; i++) {
		if (found && postings[i].common && !(query->required & query_bit(i)))
			read_older(finder,
			           arena_printf(finder->arena, "%s %s",
			                        quoted(finder, query->terms[i].text),
			                        request.expression),
			           found, &postings[i]);
		postings[i].common = false;
	}
}

static void drop_sifted(const struct sieve *sieve, int_list *list)
{
	size_t len = 0;
	list_each (posting, list)
		if (sieve_may_have(sieve, posting_passage(*posting)))
			list->items[len++] = *posting;
	list->len = len;
}

/* Leaves each term the postings that pass. Of one that was read whole, it has them already. */
static void sift_terms(struct finder *finder)
{
	for (size_t i = 0; i < finder->query->count; i++) {
		struct postings *postings = &finder->matches->postings[i];
		double idf = postings->idf;
		if (postings->common || (postings->list.len && finder->sieve->tags))
			*postings = read_term(finder, finder->query->terms[i].text);
		else
			drop_sifted(finder->sieve, &postings->list);
		postings->idf = idf;
	}
}

static void read_terms(struct finder *finder)
{
	const struct query *query = finder->query;
	struct postings *postings = finder->matches->postings;
	for (size_t i = 0, tries = 0; i < query->count; i++) {
		if (query->terms[i].stop)
			continue;
		postings[i] = read_term(finder, query->terms[i].text);
		if (!postings[i].list.len && query->terms[i].word.len &&
		    !(query->required & query_bit(i)) && tries++ < CORRECTIONS_MAX)
			correct(finder, i);
	}
}

/* Reads the weighed terms again, as far as the filters, the phrases or the order ask for. */
static void read_narrowed(struct finder *finder, size_t reach)
{
	const struct query *query = finder->query;
	struct sieve *sieve = finder->sieve;
	bool many = match_count_postings(finder->matches, query) > MATCHES_FEW;
	bool timeline = sieve->search->timeline;
	bool small = finder->passages <= SMALL_INDEX;
	/* In a large log, one text may have so many owners that to try them all is slow. */
	finder->sifting = many || !small;
	if (!finder->sifting)
		return;
	sieve_open(sieve);
	for (size_t i = 0; i < query->count; i++)
		list_each (posting, &finder->matches->postings[i].list)
			list_push(finder->arena, &finder->matches->unsifted[i], *posting);
	if (timeline || query->phrases.len || reach == SIZE_MAX)
		finder->room = finder->passages;
	bool oldest = timeline && many && reach < SIZE_MAX;
	if (oldest)
		oldest_choose(finder->store, query, sieve, reach, finder->matches);
	if (!oldest && !small && query->required && __builtin_popcountll(phrase_terms(query)) > 1)
		complete_phrases(finder);
	else
		sift_terms(finder);
}

struct matches *match_find(struct arena *arena, struct store *store, struct query *query,
                           struct sieve *sieve, size_t reach)
{
	const struct search *search = sieve->search;
	struct index_size size = index_size(store);
	struct finder finder = {arena, store,
	                        query, arena_alloc(arena, sizeof(struct matches)),
	                        sieve, .passages = (size_t)size.passages};
	finder.matches->horizon = MATCH_NEVER;
	size_t typed = query_count_sought(query);
	if (typed == 0 || size.passages <= 0)
		return finder.matches;
	bool small = size.passages <= SMALL_INDEX;
	bool narrowed = filter_is_set(&search->filter) || search->content || search->timeline ||
	                query->phrases.len;
	finder.room = small ? finder.passages : MAX(POSTINGS_MAX / typed, POSTINGS_MIN);
	read_terms(&finder);
	weigh_terms(&finder, size);
	if (narrowed)
		read_narrowed(&finder, reach);
	complete_common(&finder);
	match_merge(arena, query, finder.matches);
	return finder.matches;
}
