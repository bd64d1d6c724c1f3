/*
 * What the index holds of a passage: each of its terms once, in the column that
 * says how much the passage is about it.
 *
 * Column 0 has the terms that are only in its context: the document's name and
 * the headings above. The others step through the term's count, divided by a
 * power of the passage's length. So ranking reads nothing but the index.
 */
#pragma once

#include "base/buf.h"

/* As many as the table "words" has. */
#define TERM_COLUMNS 24

struct index_terms *index_terms_new(struct arena *arena);

/* A passage, as stretches of one text. Each ends where the next starts. */
struct passage_parts {
	struct text text;
	size_t context;   /* where its context ends, */
	size_t title;     /* then its heading or name, if it has one */
	struct text tags; /* for column 0: see tags.h */
};

struct passage_terms {
	uint32_t ends[TERM_COLUMNS]; /* of each column's terms, from the start of the first */
	uint32_t pairs_end;          /* of the filter that follows them: see pairs.h */
	int64_t length;              /* in words */
	uint32_t shape;              /* equal for passages that differ in numbers alone */
};

/* Adds columns and filter to `out`, and words not met lately to `spellings`, a line each. */
struct passage_terms index_terms_add(struct index_terms *terms, int64_t id,
                                     struct passage_parts parts, struct buf *out,
                                     struct buf *spellings);

/*
 * What a column stands for: the term's count, were the passage of the usual length. Its real
 * `length` undoes the rounding to a column, and may be 0 if it is not known.
 */
double index_terms_count(int column, int64_t length, double usual_length);
