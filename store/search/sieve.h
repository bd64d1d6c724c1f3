/*
 * The sieve: which passages may pass a search's filters, known without looking up their owners.
 *
 * It never holds back one that passes, and lets few others through. Time, session, host, worktree,
 * kind and outcome come from the rosters, of which it reads only those that a question needs. File
 * and content are tags in the index. A source takes a pass over all documents, so it counts only
 * once that is asked for. Errors stick: see db.h.
 */
#pragma once

#include "store/index/roster.h"
#include "store/search/postings.h"
#include "store/search/search.h"

/* To start reading postings anew costs as much as to pass over so many passages. */
#define SIEVE_GAP_MIN 12000

struct sieve {
	struct arena *arena;
	struct db *db;
	const struct search *search;
	int64_t newest;   /* passage */
	const char *tags; /* to put after an expression of FTS5, or NULL */

	bool opened;
	bool by_owner;       /* whether the filter asks for something that rosters tell */
	int64_t classes;     /* that pass */
	int_list sessions;   /* the ids that pass, ascending, if the filter asks */
	roster_list rosters; /* that may have something, by their highest passage, descending */
	size_t read;         /* so many of them are in `passing`, */
	int64_t floor;       /* which is so complete from this passage up */
	struct bits passing;
	struct bits *named; /* those that pass `source`, or NULL */
};

struct sieve sieve_begin(struct arena *arena, struct db *db, const struct search *search);
/* Finds the rosters that count, and reads the newest. What follows needs it. */
void sieve_open(struct sieve *sieve);
void sieve_add_source(struct sieve *sieve);

bool sieve_has(struct sieve *sieve, int64_t passage);
/* Likewise, but true wherever more rosters would have to be read. */
bool sieve_may_have(const struct sieve *sieve, int64_t passage);
/* Gives the next stretch of passages that is worth reading, from `from` down. */
bool sieve_next_span(struct sieve *sieve, int64_t from, struct span *span);
/* From now on only these pass. */
void sieve_replace(struct sieve *sieve, struct bits passing);
/* Undoes that, and takes in a source that was added. */
void sieve_restart(struct sieve *sieve);
/* The ids outside which no owner passes that is from `until` or before. */
struct filter_ids sieve_ids(const struct sieve *sieve, enum roster_side side, int64_t until);

typedef void sieve_visitor(void *context, int64_t time, int64_t passage);

/*
 * Visits the passages of a roster's owners that pass, with their times. It leaves out those after
 * `until`, which the visitor may bring forward.
 */
void sieve_each(struct sieve *sieve, const struct roster *roster, const int64_t *until,
                sieve_visitor *visit, void *context);
