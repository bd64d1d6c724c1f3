/*
 * Queries. Any text is one: double quotes make a phrase, and nothing else is syntax.
 *
 * A passage matches if it has every phrase and at least one term. A stop word
 * makes no match, unless there is nothing else.
 */
#pragma once

#include "store/index/tokenizer.h"

/* One bit of a mask each. Later words are left out. */
#define QUERY_TERMS_MAX 64

struct query_term {
	uint32_t number; /* in the tokenizer */
	struct text text;
	struct text word;  /* as typed, if it may be corrected */
	uint64_t siblings; /* the parts of its identifier: it counts only with all of them */
	double weight;
	bool join; /* of two words that were typed apart */
	bool stop; /* a stop word: it is not looked up, and only tells the best matches apart */
};

struct query_phrase {
	LIST(uint32_t) numbers;
	LIST(uint32_t) hashes; /* of the same terms, for pairs_may_hold() */
};

/* Of a synonym, beside the word that was typed. */
#define SYNONYM_WEIGHT 0.6

/* It makes no match, and only tells the best matches apart. */
struct query_synonym {
	uint32_t number;
	size_t term;
};

struct query {
	struct query_term terms[QUERY_TERMS_MAX];
	size_t count;
	uint64_t required; /* the terms of phrases */
	LIST(struct query_phrase) phrases;
	LIST(struct query_synonym) synonyms;
	text_list literals; /* words with punctuation, which are best found as they stand */
};

struct query *query_parse(struct arena *arena, struct tokenizer *tokenizer, struct text text);
/* The terms that are neither stop words nor joins. */
size_t query_count_sought(const struct query *query);

static inline uint64_t query_bit(size_t term)
{
	return UINT64_C(1) << term;
}

static inline uint64_t query_all(const struct query *query)
{
	return query->count < QUERY_TERMS_MAX ? query_bit(query->count) - 1 : UINT64_MAX;
}
