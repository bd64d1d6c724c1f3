/*
 * Skimming: of an output that is too long to index, the lines that a search may want.
 *
 * It reads with the index's own tokenizer, so it misses no form of a word. It keeps a few dozen
 * lines for each query, however long the output is, and leaves the last word to the search.
 */
#pragma once

#include "base/buf.h"

/* One bit of a mask each. */
#define SKIM_QUERIES_MAX 32

/* A stretch of the output that starts with a line, or in the middle of a very long one. */
struct skim_excerpt {
	int64_t lines_before;
	struct text text;
};

typedef LIST(struct skim_excerpt) excerpt_list;

struct skim *skim_new(struct arena *arena, const text_list *queries);
void skim_feed(struct skim *skim, struct text piece);
/* After the last piece. They are in the output's order, and have no colour codes. */
excerpt_list skim_finish(struct skim *skim);
