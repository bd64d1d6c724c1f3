/*
 * The index from a file's name to the edits and commands that may have changed it.
 *
 * It holds a hash of the last part of each path, and trails the log. A subject that has yet to be
 * read counts under every name, so an answer is whole though the index is behind. Errors stick.
 */
#pragma once

#include "store/events.h"
#include "store/store.h"

/* Gives the names of the files that a subject changes: it is an edit's path, or a command. */
typedef text_list writes_reader(struct arena *arena, struct text subject, bool is_edit);

/* Reads the subjects that are new, in turns that let other writers in. */
bool writes_update(struct store *store, writes_reader *reader, struct error *err);

struct file_writer {
	struct event_row event; /* as far as its `detail`, and without its `tool` */
	const char *worktree;   /* of its session, or NULL */
};

/* A time since which files of this name have had so many edits. 0 if they have had no more. */
int64_t writes_since(struct db *db, struct text name, int64_t edits);
/* In no order, except that edits with the same subject follow one another. */
struct row *writes_query(struct db *db, struct text name, int64_t since);
bool writes_next(struct arena *arena, struct db *db, struct row *row, struct file_writer *writer);
/* For events_next(): at most `most` of one kind that its session had before it, newest first. */
struct row *writes_query_before(struct db *db, const struct event_row *event, enum event_kind kind,
                                int64_t most);
