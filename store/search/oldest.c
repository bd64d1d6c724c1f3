#include "store/search/oldest.h"

#include <stdlib.h>

/* The first try reads the index only as far as so many of the oldest rosters reach. */
#define ROSTERS_FIRST 64

struct oldest_choice {
	struct arena *arena;
	const struct query *query;
	struct matches *matches;
	uint64_t terms;                      /* that the index has */
	struct bits having[QUERY_TERMS_MAX]; /* the passages of each term */
	struct bits own;                     /* those that have any term in their own text */
	int64_t last;                        /* the last passage that those sets know of */
	size_t wanted;
	LIST(struct match_moment) found;
};

static double worth_at(const struct oldest_choice *choice, int64_t passage)
{
	uint64_t present = 0;
	for (size_t i = 0; i < choice->query->count; i++)
		present |= bits_has(&choice->having[i], passage) ? query_bit(i) : 0;
	uint64_t terms = match_counting_terms(choice->query, present);
	return choice->query->required & ~terms ? 0 : match_worth(choice->matches, terms);
}

/* The passages of one word of the sets that have a term which `beaten` lacks. */
static uint64_t with_other_terms(const struct oldest_choice *choice, size_t word, uint64_t beaten)
{
	uint64_t passages = 0;
	for (size_t i = 0; i < choice->query->count; i++)
		if (choice->having[i].bound && !(beaten & query_bit(i)))
			passages |= choice->having[i].words[word];
	return passages & choice->own.words[word];
}

/* Gives a passage that has the most of the query. */
static int64_t find_best(struct oldest_choice *choice, struct sieve *sieve)
{
	int64_t best = 0;
	uint64_t beaten = 0;
	for (size_t word = choice->own.bound / 64; word-- > 0;) {
		for (uint64_t rest = with_other_terms(choice, word, beaten); rest;
		     rest &= rest - 1) {
			int64_t passage = (int64_t)word * 64 + __builtin_ctzll(rest);
			if (!sieve_may_have(sieve, passage))
				continue;
			double worth = worth_at(choice, passage);
			if (worth <= choice->matches->most || !sieve_has(sieve, passage))
				continue;
			choice->matches->most = worth;
			best = passage;
			beaten = 0;
			for (size_t i = 0; i < choice->query->count; i++)
				beaten |= bits_has(&choice->having[i], best) ? query_bit(i) : 0;
		}
	}
	return best;
}

static int compare_moments(const void *a, const void *b)
{
	const struct match_moment *first = a;
	const struct match_moment *second = b;
	return match_is_before(*second, *first) - match_is_before(*first, *second);
}

/* Keeps the oldest, each passage once, and brings the horizon in to the next. */
static struct bits trim(struct arena *arena, struct oldest_choice *choice)
{
	struct bits kept = bits_new(arena, (int64_t)choice->own.bound - 1);
	struct match_moment *found = choice->found.items;
	size_t count = choice->found.len;
	if (count)
		qsort(found, count, sizeof(*found), compare_moments);
	choice->found.len = 0;
	for (size_t i = 0; i < count; i++) {
		if (bits_has(&kept, found[i].passage))
			continue;
		if (choice->found.len == choice->wanted) {
			choice->matches->horizon = found[i];
			break;
		}
		bits_add(&kept, found[i].passage);
		found[choice->found.len++] = found[i];
	}
	return kept;
}

static void consider(void *context, int64_t time, int64_t passage)
{
	struct oldest_choice *choice = context;
	struct match_moment moment = {time, passage};
	if (!match_is_before(moment, choice->matches->horizon) ||
	    !bits_has(&choice->own, passage) ||
	    worth_at(choice, passage) < TIMELINE_SHARE * choice->matches->most)
		return;
	list_push(choice->arena, &choice->found, moment);
	if (choice->found.len / 4 > choice->wanted) {
		struct arena scratch = {0};
		trim(&scratch, choice);
		arena_free(&scratch);
	}
}

static int earliest_first(const void *a, const void *b)
{
	const struct roster *first = a;
	const struct roster *second = b;
	if (first->earliest != second->earliest)
		return first->earliest < second->earliest ? -1 : 1;
	return (first->highest > second->highest) - (first->highest < second->highest);
}

/* False if it has to know of later passages. */
static bool find_oldest(struct oldest_choice *choice, struct sieve *sieve,
                        const roster_list *rosters)
{
	const int64_t *until = &choice->matches->horizon.time;
	list_each (roster, rosters) {
		if (roster->earliest > *until)
			break;
		if (roster->highest > choice->last)
			return false;
		sieve_each(sieve, roster, until, consider, choice);
	}
	return true;
}

/* To tell a passage's own terms from those of its context takes time. One term can do without. */
static void read_terms(struct oldest_choice *choice, struct store *store, const struct sieve *sieve)
{
	bool single = __builtin_popcountll(choice->terms) == 1;
	choice->own = bits_new(choice->arena, sieve->newest);
	for (uint64_t rest = choice->terms; rest; rest &= rest - 1) {
		size_t i = (size_t)__builtin_ctzll(rest);
		choice->having[i] = single ? choice->own : bits_new(choice->arena, sieve->newest);
		postings_read(choice->arena, store,
		              &(struct postings_request){
				      postings_quoted(choice->arena, choice->query->terms[i].text),
				      sieve->tags, .span = {0, choice->last}, .at_once = true,
				      .having = &choice->having[i],
				      .own = single ? NULL : &choice->own});
	}
}

/* Reads the index up to a passage. False if the answer may lie beyond that. */
static bool choose(struct oldest_choice choice, struct store *store, struct sieve *sieve,
                   const roster_list *rosters)
{
	struct matches *matches = choice.matches;
	matches->most = 0;
	matches->horizon = MATCH_NEVER;
	read_terms(&choice, store, sieve);
	uint64_t terms = match_counting_terms(choice.query, choice.terms);
	int64_t best = find_best(&choice, sieve);
	if ((choice.last < INT64_MAX && matches->most < match_worth(matches, terms)) ||
	    (best && !find_oldest(&choice, sieve, rosters)))
		return false;
	struct bits kept = trim(sieve->arena, &choice);
	bits_add(&kept, best);
	sieve_replace(sieve, kept);
	return true;
}

void oldest_choose(struct store *store, const struct query *query, struct sieve *sieve,
                   size_t wanted, struct matches *matches)
{
	struct arena arena = {0};
	struct oldest_choice choice = {&arena, query, matches, .wanted = wanted};
	for (size_t i = 0; i < query->count; i++)
		choice.terms |= matches->postings[i].list.len ? query_bit(i) : 0;
	roster_list rosters = {0};
	list_each (roster, &sieve->rosters)
		list_push(&arena, &rosters, *roster);
	if (rosters.len)
		qsort(rosters.items, rosters.len, sizeof(struct roster), earliest_first);
	for (size_t i = 0; i < MIN(rosters.len, ROSTERS_FIRST); i++)
		choice.last = MAX(choice.last, rosters.items[i].highest);
	if (choice.last > sieve->newest / 2 || !choose(choice, store, sieve, &rosters)) {
		choice.last = INT64_MAX;
		choose(choice, store, sieve, &rosters);
	}
	if (__builtin_popcountll(choice.terms) == 1)
		matches->most = 0;
	arena_free(&arena);
}
