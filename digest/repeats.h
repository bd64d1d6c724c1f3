/* Repeats: the lines that have the same text, the same shape or the same first letters. */
#pragma once

#include "digest/pool.h"

struct repeats {
	uint32_t start;      /* a hash of the line's first letters, or 0 if it has none */
	uint16_t same_start; /* how many lines have those */
	uint16_t nth_start;  /* which of them it is, from 1 */
	uint16_t nth_alike;  /* likewise among those of its shape */
};

/* One for each line. Also sets the lines' `alike` and `first`. */
const struct repeats *repeats_find(struct arena *arena, line_list lines);
