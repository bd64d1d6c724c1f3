/* Postings: the passages that have a term, as the index gives them. */
#pragma once

#include "base/bits.h"
#include "store/index/terms.h"
#include "store/search/query.h"
#include "store/store.h"

#define POSTING_COLUMN_BITS 8

/* Newest first. Each is a passage's id, shifted, and the term's column. */
struct postings {
	int_list list;
	bool common; /* there are older ones */
	double idf;  /* times the term's weight */
};

static inline int64_t posting_passage(int64_t posting)
{
	return posting >> POSTING_COLUMN_BITS;
}

static inline size_t posting_column(int64_t posting)
{
	return MIN((size_t)posting & ((1 << POSTING_COLUMN_BITS) - 1), TERM_COLUMNS - 1);
}

/* Passages, by their ids. */
struct span {
	int64_t first;
	int64_t last;
};

#define SPAN_ALL ((struct span){0, INT64_MAX})

struct postings_request {
	const char *expression; /* in FTS5's syntax */
	const char *tags;       /* what follows it: see sieve.h. May be NULL. */
	/* Where the postings of its first terms are added. */
	struct postings *into[QUERY_TERMS_MAX];
	size_t terms;
	struct span span;          /* from the start, if it is read at once */
	size_t room;               /* for how many more passages */
	const struct bits *within; /* unless NULL, others are passed over */
	bool at_once; /* it is one term, and there is room for all: that reads twice as fast */

	struct bits *having; /* unless NULL, passages are only noted here, */
	struct bits *own;    /* and also here, unless NULL, if their own text has the term */
};

/* Kept with the store's connection. */
struct searcher {
	struct tokenizer *tokenizer;
	struct postings_request request;
};

/* Once for each connection, with its searcher's request. False if the database has failed. */
bool postings_prepare(struct store *store, struct postings_request *shared);
/* Reads the newest passages that match, and takes them off its room. True if there were more. */
bool postings_read(struct arena *arena, struct store *store, struct postings_request *request);
/* The expression for one term. */
const char *postings_quoted(struct arena *arena, struct text term);
