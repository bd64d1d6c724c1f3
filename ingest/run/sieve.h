/*
 * The sieve: of an output that is too long to index, the lines that a search may want.
 *
 * It reads with the index's own tokenizer, so it misses no form of a word. It keeps a few dozen
 * lines for each query, however long the output is, and leaves the last word to the search.
 */
#pragma once

#include "base/buf.h"

/* One bit of a mask each. */
#define SIEVE_QUERIES_MAX 32

/* A stretch of the output that starts with a line, or in the middle of a very long one. */
struct excerpt {
	int64_t lines_before;
	struct text text;
};

typedef LIST(struct excerpt) excerpt_list;

struct sieve *sieve_new(struct arena *arena, const text_list *queries);
void sieve_feed(struct sieve *sieve, struct text piece);
/* After the last piece. They are in the output's order, and have no colour codes. */
excerpt_list sieve_finish(struct sieve *sieve);
