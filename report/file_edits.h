/* The stored edits and commands that changed one file, in any worktree. Errors stick. */
#pragma once

#include "store/writes.h"

struct file_edit {
	struct event_row event; /* see struct file_writer */
	struct text name;       /* the last part of the path, as the event has it */
};

typedef LIST(struct file_edit) file_edit_list;

/* Newest first, and without those that failed. The path is absolute, and need not exist. */
file_edit_list file_edits_find(struct arena *arena, struct store *store, const char *path,
                               int64_t since);
/* For hunks_read(). Empty if the host or the command does not tell the text. */
struct text file_edits_patch(struct arena *arena, struct db *db, const struct file_edit *edit);
