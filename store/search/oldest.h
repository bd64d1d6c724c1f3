/* For a timeline with many matches: the oldest of them, chosen without looking up any owner. */
#pragma once

#include "store/search/match.h"

/*
 * Narrows the sieve to the `wanted` oldest matches that have enough of the query, and to one that
 * has the most of it. Sets the horizon and `most` of the matches, whose terms must be weighed.
 */
void oldest_choose(struct store *store, const struct query *query, struct sieve *sieve,
                   size_t wanted, struct matches *matches);
