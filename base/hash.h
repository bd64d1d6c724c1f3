/* Hashes (XXH3), which are part of the stored formats, and random numbers. */
#pragma once

#include "base/arena.h"

struct hash128 {
	unsigned char bytes[16];
};

/* To hash several texts, pass each result as the next seed. */
uint64_t hash_text(struct text text, uint64_t seed);
/* Folds one more piece of a long text into `hash`, which starts zeroed. */
void hash_extend(struct hash128 *hash, struct text piece);

static inline struct text hash_bytes(const struct hash128 *hash)
{
	return (struct text){(const char *)hash->bytes, sizeof(hash->bytes)};
}

uint64_t hash_random(void);
