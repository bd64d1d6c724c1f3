/* Words: where they start and end, in any script. */
#pragma once

#include "base/text.h"

struct word {
	uint32_t start;
	uint32_t end;
	bool unspaced; /* a run of a script that has no spaces between its words */
};

/* Finds the next words from `*at` on, and moves that past them. Gives 0 only at the text's end. */
size_t words_find(struct text text, size_t *at, struct word *words, size_t most);
