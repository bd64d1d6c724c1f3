/* Sets of words, which tell a new kind of failure from one more of a known kind. */
#pragma once

#include "base/text.h"

/* Starts zeroed. It holds hashes, so now and then a new word counts as known. */
struct vocabulary {
	uint8_t bits[4096];
};

/* The share of the line's words that are not in the set, from 0 to 1. */
float vocabulary_novelty(const struct vocabulary *known, struct text line);
void vocabulary_add(struct vocabulary *known, struct text line);
