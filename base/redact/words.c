/* Looking words up in lists. A long list has a sieve, which spares most words the search. */
#include "base/redact/rules.h"

#include <stdatomic.h>
#include <string.h>

/* Set in each part of a sieve once that is filled. Threads may do so at once, with one result. */
#define FILLED UINT64_C(1)

enum {
	SHORTEST_SOUGHT = 3
};

/* Whether the list's word at `at` is the text, which fits there. */
static bool is_word_at(const char *words, const char *at, struct text text)
{
	if ((at > words && at[-1] != ' ') || (at[text.len] && at[text.len] != ' '))
		return false;
	for (size_t i = 0; i < text.len; i++)
		if (at[i] != ascii_lower(text.data[i]) || at[i] == ' ')
			return false;
	return true;
}

bool words_include(const char *words, struct text text)
{
	if (text.len == 0 || text.len > REDACT_WORD)
		return false;
	size_t len = strlen(words), places = len - MIN(len, text.len - 1);
	char first = ascii_lower(text.data[0]), last = ascii_lower(text.data[text.len - 1]);
	if (places < LANES) {
		for (size_t at = 0; at < places; at++)
			if (words[at] == first && is_word_at(words, words + at, text))
				return true;
		return false;
	}
	for (size_t done = 0; done < places; done += LANES) {
		const char *at = words + MIN(done, places - LANES);
		unsigned fits = lanes_bits(lanes_are(lanes_at(at), first) &
		                           lanes_are(lanes_at(at + text.len - 1), last) &
		                           lanes_within(lanes_at(at + text.len), 0, ' '));
		for (; fits; fits &= fits - 1)
			if (is_word_at(words, at + __builtin_ctz(fits), text))
				return true;
	}
	return false;
}

bool words_occur_in(const char *words, struct text text)
{
	text.len = MIN(text.len, (size_t)REDACT_JUDGED);
	for (struct text rest = text_of(words), word; text_split(&rest, ' ', &word);)
		if (text_find_folded(text, word) != TEXT_NOT_FOUND)
			return true;
	return false;
}

/* A bit of a sieve, by three bytes in either case. */
static inline unsigned mesh_of(char first, char second, char third)
{
	uint32_t three = (uint8_t)first | (uint8_t)second << 8 | (uint8_t)third << 16;
	return ((three | 0x202020) * 0x9e3779b1U >> 16) % (64 * LEXICON_SIEVE);
}

static inline unsigned mesh_of_word(struct text word)
{
	return mesh_of(word.data[0], word.data[word.len - 1], (char)word.len);
}

static inline unsigned mesh_of_start(const char *at)
{
	return mesh_of(at[0], at[1], at[2]);
}

static void fill_sieve(struct lexicon *lexicon)
{
	uint64_t sieve[LEXICON_SIEVE] = {0};
	for (struct text rest = text_of(lexicon->words), word; text_split(&rest, ' ', &word);) {
		unsigned mesh = lexicon->sought ? mesh_of_start(word.data) : mesh_of_word(word);
		sieve[mesh / 64] |= UINT64_C(1) << mesh % 64;
	}
	for (size_t i = 0; i < LEXICON_SIEVE; i++)
		atomic_store_explicit(&lexicon->sieve[i], sieve[i] | FILLED, memory_order_relaxed);
}

static inline bool passes(struct lexicon *lexicon, unsigned mesh)
{
	uint64_t part;
	while (!(part = atomic_load_explicit(&lexicon->sieve[mesh / 64], memory_order_relaxed)))
		fill_sieve(lexicon);
	return part >> mesh % 64 & 1;
}

bool lexicon_includes(struct lexicon *lexicon, struct text text)
{
	return text.len && passes(lexicon, mesh_of_word(text)) &&
	       words_include(lexicon->words, text);
}

bool lexicon_includes_part(struct lexicon *lexicon, struct text name)
{
	for (struct text part; parts_next(&name, &part);)
		if (lexicon_includes(lexicon, part))
			return true;
	return false;
}

/* Whether the text starts with a word of the list. */
static bool starts_with_word(struct text list, struct text text)
{
	struct text start = text_slice(text, 0, SHORTEST_SOUGHT);
	for (struct text rest = list, word; rest.len;) {
		rest = text_from(rest, text_find_folded(rest, start));
		if (text_split(&rest, ' ', &word) && word.len &&
		    (word.data == list.data || word.data[-1] == ' ') &&
		    text_find_folded(text_slice(text, 0, word.len), word) == 0)
			return true;
	}
	return false;
}

bool lexicon_occurs_in(struct lexicon *lexicon, struct text text)
{
	text.len = MIN(text.len, (size_t)REDACT_JUDGED);
	for (size_t at = 0; at + SHORTEST_SOUGHT <= text.len; at++)
		if (passes(lexicon, mesh_of_start(text.data + at)) &&
		    starts_with_word(text_of(lexicon->words), text_from(text, at)))
			return true;
	return false;
}
