/* Shapes: hashes that are equal for texts that differ only in numbers, ids and punctuation. */
#pragma once

#include "base/text.h"

/* Of its letters. 0 for a number, which may have a unit or be hexadecimal. */
uint32_t shape_of_word(struct text word);
uint32_t shape_of_line(struct text line);

/* The shape of a text with one more word. */
static inline uint32_t shape_extend(uint32_t shape, uint32_t word)
{
	return word ? shape * 0x9e3779b1U + word : shape;
}
