/* The log as it is listed: each event with its session. Errors stick: see db.h. */
#pragma once

#include "store/filter.h"

/* Enough of an event to choose it by. */
struct entry_key {
	int64_t ref;
	int64_t subject;
	int64_t time;
	int64_t id;
	int64_t kind;
};

/* Texts are given by id: see texts.h. */
struct log_entry {
	int64_t ref;
	const char *session; /* these three are NULL outside any session */
	const char *host;
	const char *worktree;
	int64_t time;
	int64_t kind;
	int64_t flags;
	int64_t exit_code;
	struct text tool;
	int64_t subject;
	int64_t detail;
	int64_t output;
};

struct entries_stretch {
	int64_t first_hour;
	int64_t last_hour;
};

/* The events that pass a filter, newest first. It goes through the log a stretch at a time. */
struct entries {
	struct db *db;
	struct filter filter;
	struct filter_memory memory;
	const char *subjects; /* see filter_file_subjects() */
	/* Those that are left. Nothing passes outside them. */
	LIST(struct entries_stretch) stretches;
	struct row *row;
};

/* The filter must last until entries_end(). */
struct entries entries_begin(struct arena *arena, struct db *db, const struct filter *filter);
bool entries_next(struct entries *entries, struct entry_key *key);
void entries_end(struct entries *entries);

/* False if no event has this ref. */
bool entries_get(struct arena *arena, struct db *db, int64_t ref, struct log_entry *entry);
/* The ref of the event that has this output, or 0. */
int64_t entries_of_output(struct db *db, int64_t output);
/* What an event is called: its command, path or tool call, or else its kind. */
struct text entries_source(struct arena *arena, struct db *db, int64_t kind, int64_t subject);
