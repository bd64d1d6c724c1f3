/* Filters: which events, and which items, a search or a list is about. Errors stick: see db.h. */
#pragma once

#include "base/bits.h"
#include "store/db.h"

enum filter_outcome {
	FILTER_EITHER,
	FILTER_FAILED,
	FILTER_PASSED,
};

struct filter_ids {
	int64_t first;
	int64_t last;
};

/* A zeroed member lets all pass. An output has the kind and the outcome of its event. */
struct filter {
	const char *session; /* a whole id */
	const char *worktree;
	const char *host;
	unsigned kinds; /* a bit for each enum event_kind */
	enum filter_outcome outcome;
	int64_t after;     /* from this moment on */
	int64_t before;    /* until this one, which is left out, */
	int64_t before_id; /* except for its events with a lower id than this */

	/* These take a text, so they are not among the arguments of a query. */
	const char *source;        /* a part of a label, command or path */
	const char *file;          /* this absolute path, or anything below it, */
	const char *file_as_typed; /* or a path that ends so */

	/* Where a search has found that all which passes lies, so that it need look nowhere else.
	 */
	struct filter_ids events;
	struct filter_ids items;
};

/* In a query, ?1 to ?8 are the members from `session` to `before_id`. Its own follow. */
#define FILTER_ARGS(filter)                                                                        \
	db_string((filter)->session), db_string((filter)->worktree), db_string((filter)->host),    \
		db_int((filter)->kinds), db_int((filter)->outcome), db_int((filter)->after),       \
		db_int((filter)->before ? (filter)->before : INT64_MAX),                           \
		db_int((filter)->before_id)

bool filter_is_set(const struct filter *filter);
/* Whether it asks for a session, worktree, host, kind or outcome. */
bool filter_narrows_tallies(const struct filter *filter);
/* Whether one of these paths, a line each, passes `file`. */
bool filter_has_file(const struct filter *filter, struct text paths);

/* The subjects that have been read for a filter's `source` and `file`, and those that passed. */
struct filter_memory {
	struct db *db;
	const struct filter *filter;
	struct bits read;
	struct bits passed;
	struct buf text;
};

struct filter_memory filter_memory(struct arena *arena, struct db *db, const struct filter *filter);
/* Whether an event of this kind, with this subject, passes `source` and `file`. */
bool filter_has_subject(struct filter_memory *memory, int64_t kind, int64_t subject);
/*
 * As a JSON array, the ids of the subjects that may pass `file`. NULL if they are so many that the
 * log is quicker to go through.
 */
const char *filter_file_subjects(struct arena *arena, struct db *db, const struct filter *filter);

/* Ends the filter just before this event or item. False if nothing has the ref. */
bool filter_end_at(struct db *db, int64_t ref, struct filter *filter);
/* Adds the first few ids of sessions that start so, unless the list has them. */
void filter_sessions(struct arena *arena, struct db *db, const char *prefix, string_list *ids);
