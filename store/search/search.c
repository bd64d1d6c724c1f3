#include "store/search/search.h"

#include "store/search/present.h"

/* Of words that an idle server remembers. */
#define MEMORY_KEPT ((size_t)512 << 10)
/* How many of the oldest matches a timeline takes beyond its page: some will be repeats. */
#define SPARE_MATCHES 200
/* If they do not fill the page, it takes so many times more. */
#define REACH_GROWTH 8

static bool prepare(struct store *store)
{
	struct searcher *searcher = arena_alloc(&store->arena, sizeof(*searcher));
	if (!postings_prepare(store, &searcher->request))
		return false;
	owner_prepare(&store->db);
	searcher->tokenizer = tokenizer_new(&store->arena);
	store->searcher = searcher;
	return true;
}

/* One search, which takes more matches each time that those it took have proved too few. */
struct search_attempt {
	struct store *store;
	struct search search;
	struct sieve sieve;
	size_t reach; /* see match_find() */
};

static bool lacks_source(const struct search_attempt *attempt)
{
	return attempt->search.filter.source && !attempt->sieve.named;
}

/* Whether what the sieve let through in vain may have crowded out what passes the filters. */
static bool is_crowded(const struct search_attempt *attempt, struct candidates *candidates)
{
	const struct matches *matches = candidates->matches;
	if (attempt->search.timeline && matches->most)
		return candidates->most < matches->most;
	if (attempt->reach == SIZE_MAX)
		return false;
	bool doubtful = lacks_source(attempt) && matches->list.len > MATCHES_FEW;
	for (size_t i = 0; i < candidates->query->count; i++)
		doubtful |= attempt->sieve.opened && matches->postings[i].common;
	return doubtful && !candidates_abound(candidates);
}

static void widen(struct search_attempt *attempt, bool crowded)
{
	if (lacks_source(attempt))
		sieve_add_source(&attempt->sieve);
	else if (crowded || attempt->reach > SIZE_MAX / REACH_GROWTH)
		attempt->reach = SIZE_MAX;
	else
		attempt->reach *= REACH_GROWTH;
}

/* False if it has to be tried again. */
static bool try_once(struct arena *arena, struct search_attempt *attempt, struct hits *hits)
{
	struct arena scratch = {0};
	struct store *store = attempt->store;
	struct search search = attempt->search;
	struct tokenizer *tokenizer = store->searcher->tokenizer;
	struct query *query = query_parse(&scratch, tokenizer, search.query);
	struct matches *matches =
		match_find(&scratch, store, query, &attempt->sieve, attempt->reach);
	search.filter.events = sieve_ids(&attempt->sieve, ROSTER_EVENTS, INT64_MAX);
	search.filter.items = sieve_ids(&attempt->sieve, ROSTER_ITEMS, INT64_MAX);
	struct mentions mentions = mentions_begin(&scratch, tokenizer, query, matches);
	struct candidates candidates = candidates_begin(&store->db, &search, matches, &mentions);
	candidates.edits = sieve_ids(&attempt->sieve, ROSTER_EVENTS, matches->horizon.time);
	*hits = (struct hits){0};
	bool crowded = is_crowded(attempt, &candidates);
	if (!crowded) {
		struct scorer scorer = score_begin(&candidates);
		present_hits(arena, &scorer, hits);
	}
	bool done = !crowded && (matches->horizon.time == INT64_MAX || hits->more || hits->gave_up);
	if (!done)
		widen(attempt, crowded);
	tokenizer_trim(tokenizer, MEMORY_KEPT);
	arena_free(&scratch);
	return done;
}

bool search_run(struct arena *arena, struct store *store, const struct search *search,
                struct hits *hits, struct error *err)
{
	struct arena scratch = {0};
	struct search_attempt attempt = {store, .search = *search};
	attempt.reach = (size_t)MIN(search->offset, INT32_MAX) +
	                (size_t)MIN(search->limit, INT32_MAX) + SPARE_MATCHES;
	*hits = (struct hits){0};
	db_begin(&store->db, DB_READ);
	if (store->searcher || prepare(store)) {
		attempt.sieve = sieve_begin(&scratch, &store->db, search);
		while (!try_once(arena, &attempt, hits) && !store->db.failed)
			sieve_restart(&attempt.sieve);
	}
	arena_free(&scratch);
	return db_commit(&store->db, err);
}
