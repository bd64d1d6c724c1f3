#include "store/ref.h"

#include "base/hash.h"

#include <string.h>

/* Crockford's base 32. */
static const char digits[] = "0123456789abcdefghjkmnpqrstvwxyz";

static int64_t ref_of(uint64_t bits)
{
	return (int64_t)MAX(bits >> (64 - 5 * REF_LENGTH), 1);
}

int64_t ref_new(void)
{
	return ref_of(hash_random());
}

int64_t ref_derive(const struct text *parts, size_t count)
{
	uint64_t hash = 0;
	for (size_t i = 0; i < count; i++)
		hash = hash_text(parts[i], hash);
	return ref_of(hash);
}

struct ref_name ref_name(int64_t ref)
{
	struct ref_name name = {""};
	for (int i = REF_LENGTH - 1; i >= 0; i--, ref >>= 5)
		name.text[i] = digits[ref & 31];
	return name;
}

bool ref_parse(struct text text, int64_t *ref)
{
	text = text_trim(text);
	*ref = 0;
	for (size_t i = 0; text.len == REF_LENGTH && i < text.len; i++) {
		const char *digit = memchr(digits, ascii_lower(text.data[i]), sizeof(digits) - 1);
		if (!digit)
			return false;
		*ref = *ref << 5 | (digit - digits);
	}
	return *ref != 0;
}
