#include "store/index/shape.h"

uint32_t shape_of_word(struct text word)
{
	uint32_t hash = 0;
	bool digits = false;
	bool hexadecimal = true;
	for (size_t i = 0; i < word.len; i++) {
		char c = ascii_lower(word.data[i]);
		digits |= ascii_is_digit(c);
		if (ascii_is_digit(c))
			continue;
		hexadecimal &= c >= 'a' && c <= 'f';
		hash = (hash ^ (unsigned char)c) * 0x01000193U;
	}
	return digits && (hexadecimal || ascii_is_digit(word.data[0])) ? 0 : hash;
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
