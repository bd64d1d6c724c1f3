/*
 * The first stage of a search: the matches that pass the filters, one at a time, in the order of
 * their first score or, for a timeline, of their time.
 */
#pragma once

#include "store/search/features.h"
#include "store/search/owner.h"
#include "store/search/snippet.h"

/* For a document's passages after its best, so that one long log does not fill the page. */
#define REPEAT_FACTOR 0.85

struct candidate {
	const struct match *match;
	struct owner *document;
	int64_t start, size, line, shape, length; /* of the passage */
	bool repeated;                            /* another passage of its document came first */

	bool read;
	snippet_list snippets;            /* none if it lacks a phrase */
	struct passage_features features; /* if it is among the best */
	double score;
};

struct candidates {
	struct arena *arena;
	struct db *db;
	const struct search *search;
	const struct query *query;
	struct matches *matches;
	struct mentions *mentions;
	/* While set, each candidate has the phrases, and reading one measures its features. */
	bool measuring;
	size_t measured;
	double most;             /* in a timeline, the worth of the best match that passes */
	struct filter_ids edits; /* the events among which a file's edits are sought */
	size_t phrase_misses;
	bool gave_up; /* looking for a phrase */
	struct buf text;
	struct buf block; /* the one that was unpacked last */
	int64_t block_text, block_number;
};

struct candidates candidates_begin(struct db *db, const struct search *search,
                                   struct matches *matches, struct mentions *mentions);
/* Whether many of the matches pass the filters, by a sample. */
bool candidates_abound(struct candidates *candidates);
/* NULL after the last. It may not have been read yet, and so may turn out to lack a phrase. */
struct candidate *candidates_next(struct candidates *candidates);
/* Takes a match, in its turn or not. NULL if it was taken before, or fails a filter. */
struct candidate *candidates_take(struct candidates *candidates, struct match *match);
/* Reads its passage, unless that was done. */
void candidates_read(struct candidates *candidates, struct candidate *candidate);
bool candidates_has_phrases(struct candidates *candidates, struct candidate *candidate);
