#include "store/index/shape.h"

#include "base/lanes.h"

#include <ctype.h>

#define STRETCH 64

/* Copies a stretch in lower case. Gives a bit for each byte that counts, to spare a branch each. */
static uint64_t lower_stretch(struct text text, size_t start, char lower[STRETCH])
{
	size_t len = MIN(text.len - start, (size_t)STRETCH);
	uint64_t passed = len < STRETCH ? UINT64_MAX << len : 0;
	for (size_t done = 0; done < len; done += LANES) {
		size_t at = len < LANES ? 0 : MIN(done, len - LANES);
		lanes bytes = lanes_padded(text.data + start + at, len - at);
		passed |=
			(uint64_t)lanes_bits(lanes_within(bytes, '0', '9') | lanes_are(bytes, ' '))
			<< at;
		bytes |= lanes_within(bytes, 'A', 'Z') & ('a' - 'A');
		memcpy(lower + at, &bytes, LANES);
	}
	return ~passed;
}

uint32_t shape_of_text(struct text text)
{
	uint32_t hash = 0;
	for (size_t start = 0; start < text.len; start += STRETCH) {
		char lower[STRETCH];
		uint64_t counted = lower_stretch(text, start, lower);
		for (; counted; counted &= counted - 1)
			hash = (hash ^ (unsigned char)lower[__builtin_ctzll(counted)]) *
			       0x01000193U;
	}
	return hash;
}

uint32_t shape_of_word(struct text word)
{
	bool digits = false;
	bool hexadecimal = true;
	for (size_t i = 0; i < word.len; i++) {
		digits |= ascii_is_digit(word.data[i]);
		hexadecimal &= isxdigit((unsigned char)word.data[i]) != 0;
	}
	return digits && (hexadecimal || ascii_is_digit(word.data[0])) ? 0 : shape_of_text(word);
}

uint32_t shape_of_line(struct text line)
{
	uint32_t shape = 0;
	for (size_t at = 0, start = 0; at <= line.len; at++) {
		if (at < line.len &&
		    (ascii_is_alnum(line.data[at]) || (unsigned char)line.data[at] >= 0x80))
			continue;
		shape = shape_extend(shape, shape_of_word(text_slice(line, start, at)));
		start = at + 1;
	}
	return shape;
}
