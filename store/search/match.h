/* Matches: the passages that have a term of the query. Their first score is BM25, by the index. */
#pragma once

#include "store/search/sieve.h"

/* A timeline has no order of merit, so it drops what has less of the query than this. */
#define TIMELINE_SHARE 0.4
/* To look up the owners of so many matches costs no more than to spare them would. */
#define MATCHES_FEW 500

struct match {
	int64_t passage;
	uint64_t terms;
	struct owner *document; /* once candidates.c has looked it up */
	enum {
		MATCH_WAITING,
		MATCH_LOWERED, /* it waits again, since its document has had a turn */
		MATCH_TAKEN,   /* it has become a candidate, or has failed a filter */
	} state;
};

/* A match by its index, and its place in the queue: the higher the score, the sooner. */
struct queued {
	double score;
	uint32_t match;
	uint32_t tie; /* among equals, the lower the sooner */
};

/* A place in a timeline. Within one moment, the order is that of arrival. */
struct match_moment {
	int64_t time;
	int64_t passage;
};

#define MATCH_NEVER ((struct match_moment){INT64_MAX, INT64_MAX})

static inline bool match_is_before(struct match_moment a, struct match_moment b)
{
	return a.time < b.time || (a.time == b.time && a.passage < b.passage);
}

struct matches {
	struct postings postings[QUERY_TERMS_MAX];
	int_list unsifted[QUERY_TERMS_MAX]; /* the newest postings, whether or not they pass a
	                                       filter */
	double usual_length;                /* of a passage */
	double saturation[TERM_COLUMNS];
	LIST(struct match) list; /* newest first */
	LIST(struct queued) queue;
	bool capped;
	uint64_t corrected; /* terms */

	/* Of a timeline: from here on, matches are missing. MATCH_NEVER if none are. */
	struct match_moment horizon;
	double most; /* the worth of the best match, as the sieve has it; 0 if all are alike */
};

/*
 * Corrects the terms that the index lacks, and takes what the sieve lets through, though not all:
 * of a common term the newest passages and those that have a rare term too, or for a timeline the
 * `reach` oldest. With a `reach` of SIZE_MAX it takes all.
 */
struct matches *match_find(struct arena *arena, struct store *store, struct query *query,
                           struct sieve *sieve, size_t reach);
/* Fills the list and the queue from the postings, which have been weighed. */
void match_merge(struct arena *arena, const struct query *query, struct matches *matches);
size_t match_count_postings(const struct matches *matches, const struct query *query);
/* BM25's factor for a term in this column. The passage's `length` may be 0. */
double match_saturate(const struct matches *matches, int column, int64_t length);
/* Drops from these terms the parts of an identifier that is not all there. */
uint64_t match_counting_terms(const struct query *query, uint64_t present);
/* The index of the first match that is not newer than the passage. */
size_t match_locate(const struct matches *matches, int64_t passage);
/* What one term adds to a match's score. The passage's `length` makes it exact, and may be 0. */
double match_term_score(const struct matches *matches, const struct match *match, size_t term,
                        int64_t length);
/* What each term would add to the score of a passage that is no match because of a filter. */
void match_unsifted_scores(const struct matches *matches, const struct query *query,
                           int64_t passage, double scores[QUERY_TERMS_MAX]);
/* The sum of these terms' idf. */
double match_worth(const struct matches *matches, uint64_t terms);
