/*
 * The second stage of a search: matches in their final order, one at a time.
 *
 * The best few are ranked again by their text, their neighbours and who asks. The
 * rest follow by their first score. Only what passes the filters is given.
 */
#pragma once

#include "store/search/owner.h"
#include "store/search/quote.h"

struct contender {
	const struct match *match;
	struct document *document;
	int64_t start, size, line, shape, length; /* of the passage */
	bool read;
	struct quote quote;
	double score;     /* if it is among the best */
	bool repeated;    /* another passage of its document came first */
	double *borrowed; /* for each term, the most that a neighbour lends */
};

struct ranking *ranking_new(struct arena *arena, struct store *store, const struct search *search,
                            const struct query *query, struct matches *matches,
                            struct quoter *quoter);
/* NULL after the last. It may not have been read yet, and so may turn out to lack a phrase. */
struct contender *ranking_next(struct ranking *ranking);
bool ranking_has_phrases(struct ranking *ranking, struct contender *contender);
const struct quote *ranking_quote(struct ranking *ranking, struct contender *contender);
/* Whether it stopped looking for a phrase. */
bool ranking_gave_up(const struct ranking *ranking);
