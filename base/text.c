#include "base/text.h"

#include "base/lanes.h"

#include <string.h>

bool text_equals(struct text a, struct text b)
{
	return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

/* `slack` is the bit by which the two cases of a letter differ, or 0. */
static inline bool occurs_at(const char *at, struct text needle, uint8_t slack)
{
	size_t i = 0;
	while (i < needle.len && (slack ? ascii_lower(at[i]) == ascii_lower(needle.data[i])
	                                : at[i] == needle.data[i]))
		i++;
	return i == needle.len;
}

/* Compares only where the first and the last byte fit. The needle is not empty. */
static inline size_t find_by_ends(struct text text, struct text needle, uint8_t slack)
{
	char first = (char)(needle.data[0] | slack);
	char last = (char)(needle.data[needle.len - 1] | slack);
	size_t places = text.len - needle.len + 1;
	if (places < LANES) {
		for (size_t at = 0; at < places; at++)
			if (occurs_at(text.data + at, needle, slack))
				return at;
		return TEXT_NOT_FOUND;
	}
	for (size_t done = 0; done < places; done += LANES) {
		size_t start = MIN(done, places - LANES);
		const char *at = text.data + start;
		unsigned fits = lanes_bits(lanes_are(lanes_at(at) | slack, first) &
		                           lanes_are(lanes_at(at + needle.len - 1) | slack, last));
		for (; fits; fits &= fits - 1)
			if (occurs_at(at + __builtin_ctz(fits), needle, slack))
				return start + (size_t)__builtin_ctz(fits);
	}
	return TEXT_NOT_FOUND;
}

size_t text_find(struct text text, struct text needle)
{
	if (needle.len == 0 || needle.len > text.len)
		return needle.len ? TEXT_NOT_FOUND : 0;
	if (needle.len > 1 && needle.len <= LANES) /* memmem() takes longer to set out */
		return find_by_ends(text, needle, 0);
	const char *at = needle.len == 1 ? memchr(text.data, needle.data[0], text.len)
	                                 : memmem(text.data, text.len, needle.data, needle.len);
	return at ? (size_t)(at - text.data) : TEXT_NOT_FOUND;
}

size_t text_find_folded(struct text text, struct text needle)
{
	if (needle.len == 0 || needle.len > text.len)
		return needle.len ? TEXT_NOT_FOUND : 0;
	return find_by_ends(text, needle, 'a' - 'A');
}

int text_lookup(struct text text, const char *const *words)
{
	for (int i = 0; words[i]; i++)
		if (text_is(text, words[i]))
			return i;
	return -1;
}

bool text_is_among(struct text text, const char *words)
{
	if (!words || !text.len || !text.data[0])
		return false;
	for (const char *at = words; (at = strchr(at, text.data[0])); at++)
		if ((at == words || at[-1] == ' ') && strncmp(at, text.data, text.len) == 0 &&
		    strcspn(at, " ") == text.len)
			return true;
	return false;
}

static bool is_continuation(char byte)
{
	return ((unsigned char)byte & 0xc0) == 0x80;
}

struct text text_head(struct text text, size_t limit)
{
	if (text.len <= limit)
		return text;
	for (int back = 0; back < 3 && limit > 0 && is_continuation(text.data[limit]); back++)
		limit--;
	return text_slice(text, 0, limit);
}

struct text text_tail(struct text text, size_t limit)
{
	if (text.len <= limit)
		return text;
	size_t start = text.len - limit;
	for (int on = 0; on < 3 && start < text.len && is_continuation(text.data[start]); on++)
		start++;
	return text_from(text, start);
}

struct text text_trim(struct text text)
{
	while (text.len && ascii_is_space(text.data[text.len - 1]))
		text.len--;
	while (text.len && ascii_is_space(text.data[0])) {
		text.data++;
		text.len--;
	}
	return text;
}

struct text text_without_bom(struct text text)
{
	return text_starts_with(text, "\xef\xbb\xbf") ? text_from(text, 3) : text;
}

bool text_split(struct text *rest, char separator, struct text *part)
{
	if (rest->len == 0)
		return false;
	const char *at = memchr(rest->data, separator, rest->len);
	*part = (struct text){rest->data, at ? (size_t)(at - rest->data) : rest->len};
	*rest = text_from(*rest, part->len + 1);
	return true;
}

size_t text_count(struct text text, char byte)
{
	/* An inner loop of fixed length is one that compilers vectorise at -O2. */
	enum {
		STRIDE = 128
	};
	size_t count = 0;
	size_t at = 0;
	for (; at + STRIDE <= text.len; at += STRIDE) {
		unsigned char found = 0;
		for (size_t i = 0; i < STRIDE; i++)
			found += text.data[at + i] == byte;
		count += found;
	}
	for (; at < text.len; at++)
		count += text.data[at] == byte;
	return count;
}

size_t text_lines(struct text text)
{
	return text_count(text, '\n') + (text.len && text.data[text.len - 1] != '\n');
}

bool text_to_int(struct text text, int64_t *value)
{
	bool negative = text_starts_with(text, "-");
	text = text_from(text, negative);
	int64_t sum = 0;
	for (size_t i = 0; i < text.len; i++) {
		if (!ascii_is_digit(text.data[i]) || sum > (INT64_MAX - 9) / 10)
			return false;
		sum = sum * 10 + (text.data[i] - '0');
	}
	if (text.len)
		*value = negative ? -sum : sum;
	return text.len > 0;
}

size_t text_decode(struct text text, int32_t *code)
{
	static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	unsigned char lead = (unsigned char)text.data[0];
	*code = lead < 0x80 ? lead : UTF8_INVALID;
	size_t len = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
	if (lead < 0xc2 || lead > 0xf4 || text.len < len)
		return 1;

	int32_t value = lead & (0x7f >> len);
	for (size_t i = 1; i < len; i++) {
		if (!is_continuation(text.data[i]))
			return 1;
		value = value << 6 | (text.data[i] & 0x3f);
	}
	if (value < least[len] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
		return 1;
	*code = value;
	return len;
}
