#include "store/index/pairs.h"

#include "base/hash.h"

#include <string.h>

/* A distinct word brings about two distinct pairs. About a tenth of absent pairs then seem present.
 */
#define BITS_PER_WORD 8
#define BITS_PER_PAIR 3
/* Past some 50 MB a phrase has more passages to rule out, and the terms take less room for each. */
#define DOUBLED_FROM 16000

uint32_t pairs_hash(struct text term)
{
	for (size_t i = 0; i < term.len; i++)
		if (ascii_is_digit(term.data[i]))
			return PAIRS_NUMBER;
	return (uint32_t)hash_text(term, 0);
}

/* Each multiplication by 2^64 over the golden ratio gives one more of a pair's bits. */
static size_t next_bit(uint64_t *pair, size_t filter_size)
{
	*pair *= UINT64_C(0x9e3779b97f4a7c15);
	return (size_t)((*pair >> 32) * filter_size * 8 >> 32);
}

/* With a number it is 0, which takes the first bit alone. */
static uint64_t pair_at(const uint32_t *words)
{
	bool left_out = (words[0] == PAIRS_NUMBER) | (words[1] == PAIRS_NUMBER);
	return left_out ? 0 : (uint64_t)words[0] << 32 | words[1];
}

void pairs_add(struct buf *out, int64_t passage, const uint32_t *words, size_t count,
               size_t distinct)
{
	size_t size = distinct * BITS_PER_WORD * (passage < DOUBLED_FROM ? 1 : 2) / 8 + 1;
	unsigned char *filter = memset(buf_reserve(out, size), 0, size);
	out->len += size;
	for (size_t i = 0; i + 1 < count; i++) {
		uint64_t pair = pair_at(words + i);
		for (int n = 0; n < BITS_PER_PAIR; n++) {
			size_t bit = next_bit(&pair, size);
			filter[bit / 8] |= 1U << bit % 8;
		}
	}
}

bool pairs_may_hold(struct text filter, const uint32_t *words, size_t count)
{
	for (size_t i = 0; filter.len && i + 1 < count; i++) {
		uint64_t pair = pair_at(words + i);
		for (int n = 0; n < BITS_PER_PAIR; n++) {
			size_t bit = next_bit(&pair, filter.len);
			if (!((unsigned char)filter.data[bit / 8] & 1U << bit % 8))
				return false;
		}
	}
	return true;
}
