#include "base/hash.h"

/* Compiled in, so that hooks have one library less to load. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <string.h>
#include <sys/random.h>
#include <unistd.h>

uint64_t hash_text(struct text text, uint64_t seed)
{
	return XXH3_64bits_withSeed(text.len ? text.data : "", text.len, seed);
}

void hash_extend(struct hash128 *hash, struct text piece)
{
	XXH128_canonical_t pair[2];
	memcpy(&pair[0], hash, sizeof(*hash));
	XXH128_canonicalFromHash(&pair[1], XXH3_128bits(piece.len ? piece.data : "", piece.len));
	XXH128_canonicalFromHash(&pair[0], XXH3_128bits(pair, sizeof(pair)));
	memcpy(hash, &pair[0], sizeof(*hash));
}

uint64_t hash_random(void)
{
	uint64_t value;
	if (getentropy(&value, sizeof(value)) != 0)
		error_fatal("the system gives no random numbers");
	return value;
}
