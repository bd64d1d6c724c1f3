/* A set of the numbers below a bound, a bit for each. Other numbers are never in it. */
#pragma once

#include "base/arena.h"

struct bits {
	uint64_t *words;
	uint64_t bound;
};

static inline struct bits bits_new(struct arena *arena, int64_t highest)
{
	uint64_t words = (uint64_t)MAX(highest, 0) / 64 + 1;
	return (struct bits){arena_alloc(arena, words * sizeof(uint64_t)), words * 64};
}

static inline bool bits_has(const struct bits *bits, int64_t number)
{
	uint64_t at = (uint64_t)number;
	return at < bits->bound && bits->words[at / 64] >> at % 64 & 1;
}

static inline void bits_add(struct bits *bits, int64_t number)
{
	uint64_t at = (uint64_t)number;
	if (at < bits->bound)
		bits->words[at / 64] |= (uint64_t)1 << at % 64;
}

static inline size_t bits_count(const struct bits *bits)
{
	size_t count = 0;
	for (size_t i = 0; i < bits->bound / 64; i++)
		count += (size_t)__builtin_popcountll(bits->words[i]);
	return count;
}

/* The highest member that is not above `from`, or -1. */
static inline int64_t bits_previous(const struct bits *bits, int64_t from)
{
	for (int64_t at = MIN(from, (int64_t)bits->bound - 1); at >= 0; at -= at % 64 + 1) {
		uint64_t word = bits->words[at / 64] << (63 - at % 64);
		if (word)
			return at - __builtin_clzll(word);
	}
	return -1;
}
