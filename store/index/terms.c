#include "store/index/terms.h"

#include "store/index/code.h"
#include "store/index/pairs.h"
#include "store/index/shape.h"
#include "store/index/tokenizer.h"

#include <math.h>
#include <string.h>

/* A word in a heading, or in a name that is being defined, counts as this many. */
#define TITLE_WEIGHT 4
#define LENGTH_POWER 0.9
/* Column 1 is one mention among this many words, and each doubling is so many columns on. */
#define LONGEST 400.0
#define COLUMNS_PER_DOUBLING 3.0
/* A passage counts as this much longer, so that a single word is not all about that word. */
#define LENGTH_ADDED 4
/* Of words that the tokenizer remembers. */
#define MEMORY_MAX ((size_t)8 << 20)

struct term_tally {
	uint32_t passage; /* the last that had the term */
	uint32_t weight;
	uint32_t hash;  /* by pairs_hash() */
	uint32_t shape; /* by shape_of_word() */
	uint8_t len;
	char text[15]; /* the term, if it fits: fetching it from the tokenizer is slow */
};

struct index_terms {
	struct arena *arena;
	struct tokenizer *tokenizer;
	LIST(struct term_tally) tallies; /* by term */
	LIST(uint32_t) present;
	LIST(uint32_t) words; /* the hashes of the passage's own, in order */
	struct buf columns[TERM_COLUMNS];
	uint32_t passage;
};

struct index_terms *index_terms_new(struct arena *arena)
{
	struct index_terms *terms = arena_alloc(arena, sizeof(*terms));
	terms->arena = arena;
	terms->tokenizer = tokenizer_new(arena);
	for (size_t i = 0; i < TERM_COLUMNS; i++)
		terms->columns[i].arena = arena;
	return terms;
}

static const token_list *split(struct index_terms *terms, struct text text)
{
	const token_list *tokens = tokenizer_split(terms->tokenizer, text);
	while (terms->tallies.len < tokenizer_term_count(terms->tokenizer)) {
		struct text term = tokenizer_term(terms->tokenizer, (uint32_t)terms->tallies.len);
		struct term_tally tally = {.hash = pairs_hash(term),
		                           .shape = shape_of_word(term),
		                           .len = (uint8_t)term.len};
		memcpy(tally.text, term.data, MIN(term.len, sizeof(tally.text)));

		list_push(terms->arena, &terms->tallies, tally);
	}
	terms->words.capacity = tokens->capacity;
	terms->words.items =
		arena_resize(terms->arena, terms->words.items, tokens->capacity * sizeof(uint32_t));
	return tokens;
}

static void start_passage(struct index_terms *terms)
{
	if (tokenizer_trim(terms->tokenizer, MEMORY_MAX))
		terms->tallies.len = 0;
	terms->passage++;
	terms->present.len = terms->words.len = 0;
}

/* Gives the shape. */
static uint32_t count_terms(struct index_terms *terms, struct passage_parts parts)
{
	uint32_t shape = 0;
	uint32_t word = UINT32_MAX;
	uint32_t weight = 1;
	const token_list *tokens = split(terms, parts.text);
	list_each (token, tokens) {
		struct term_tally *tally = &terms->tallies.items[token->term];
		if (tally->passage != terms->passage) {
			tally->passage = terms->passage;
			tally->weight = 0;
			list_push(terms->arena, &terms->present, token->term);
		}
		if (token->start < parts.context)
			continue;
		if (token->start != word) {
			word = token->start;
			bool title =
				word < parts.title || code_defines(parts.text, word, token->end);
			weight = title ? TITLE_WEIGHT : 1;
		}
		tally->weight += weight;
		terms->words.items[terms->words.len] = tally->hash;
		terms->words.len += token_takes_place(token);
		shape = token_takes_place(token) ? shape_extend(shape, tally->shape) : shape;
	}
	return shape;
}

/* How far from column 1 a single mention stands in a passage of this length. */
static double doublings_of_one(double length)
{
	return LENGTH_POWER * log2(LONGEST / (length + LENGTH_ADDED));
}

struct passage_terms index_terms_add(struct index_terms *terms, int64_t id,
                                     struct passage_parts parts, struct buf *out,
                                     struct buf *spellings)
{
	start_passage(terms);
	tokenizer_spell(terms->tokenizer, spellings);
	uint32_t shape = count_terms(terms, parts);
	struct passage_terms result = {.length = (int64_t)terms->words.len, .shape = shape};
	double once = doublings_of_one((double)result.length);
	size_t distinct = 0;
	list_each (term, &terms->present) {
		const struct term_tally *tally = &terms->tallies.items[*term];
		int column = 0;
		if (tally->weight) {
			double doublings = once + (tally->weight > 1 ? log2(tally->weight) : 0);
			column = (int)(1.5 + COLUMNS_PER_DOUBLING * MAX(doublings, 0));
			distinct += tally->hash != PAIRS_NUMBER;
		}
		struct buf *words = &terms->columns[MIN(column, TERM_COLUMNS - 1)];
		struct text text = tally->len <= sizeof(tally->text)
		                           ? (struct text){tally->text, tally->len}
		                           : tokenizer_term(terms->tokenizer, *term);
		char *end = buf_reserve(words, text.len + 1);
		memcpy(end, text.data, text.len);
		end[text.len] = ' ';
		words->len += text.len + 1;
	}
	size_t start = out->len;
	buf_add(out, parts.tags);
	for (size_t i = 0; i < TERM_COLUMNS; i++) {
		buf_add(out, buf_text(&terms->columns[i]));
		terms->columns[i].len = 0;
		result.ends[i] = (uint32_t)(out->len - start);
	}
	pairs_add(out, id, terms->words.items, terms->words.len, distinct);
	result.pairs_end = (uint32_t)(out->len - start);
	return result;
}

double index_terms_count(int column, int64_t length, double usual_length)
{
	if (column == 0)
		return 1;
	double doublings = (column - 1) / COLUMNS_PER_DOUBLING;
	if (length) {
		double once = doublings_of_one((double)length);
		doublings = once + log2(MAX(round(exp2(doublings - once)), 1));
	}
	return exp2(doublings - doublings_of_one(usual_length));
}
