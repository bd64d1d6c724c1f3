#include "digest/words.h"

enum {
	SHORTEST_WORD = 3,
	READ_BYTES = 240, /* about what a digest shows of a line */
};

/* Moves past the next word, and gives its bit. A path or a compound name is one word. */
static bool next_word(struct text *rest, size_t *bit)
{
	uint32_t hash = 0;
	size_t letters = 0;
	size_t at = 0;
	for (; at < rest->len; at++) {
		char c = rest->data[at];
		if (ascii_is_alpha(c)) {
			hash = hash * 33 + (unsigned char)c;
			letters++;
		} else if (c == ' ') {
			if (letters >= SHORTEST_WORD)
				break;
			hash = letters = 0;
		}
	}
	*rest = text_from(*rest, at);
	*bit = (hash * 0x9e3779b1U >> 16) % (8 * sizeof(struct vocabulary));
	return letters >= SHORTEST_WORD;
}

float vocabulary_novelty(const struct vocabulary *known, struct text line)
{
	float words = 0;
	float fresh = 0;
	line = text_slice(line, 0, READ_BYTES);
	for (size_t bit; next_word(&line, &bit);) {
		words++;
		fresh += (float)!(known->bits[bit / 8] >> bit % 8 & 1);
	}
	return fresh / MAX(words, 1);
}

void vocabulary_add(struct vocabulary *known, struct text line)
{
	line = text_slice(line, 0, READ_BYTES);
	for (size_t bit; next_word(&line, &bit);)
		known->bits[bit / 8] |= 1 << bit % 8;
}
