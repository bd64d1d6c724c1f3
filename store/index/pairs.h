/*
 * Pairs: a passage's Bloom filter of the words that follow one another in it.
 *
 * The index has no positions, and reading a passage is slow. The filter tells, without reading,
 * that most of the passages with a phrase's words do not have the phrase.
 */
#pragma once

#include "base/buf.h"

/* Numbers and the like are many, and narrow a search by themselves: their pairs are left out. */
#define PAIRS_NUMBER 0

/* What stands for a term in the calls below: PAIRS_NUMBER if it has a digit. */
uint32_t pairs_hash(struct text term);
/* Adds the filter of a passage to `out`, given its words in order and how many hashes differ. */
void pairs_add(struct buf *out, int64_t passage, const uint32_t *words, size_t count,
               size_t distinct);
/* False only if the passage does not have these words in a row. */
bool pairs_may_hold(struct text filter, const uint32_t *words, size_t count);
