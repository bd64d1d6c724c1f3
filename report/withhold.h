/*
 * Withholding: what a `Read` deny rule covers does not reach a model, whenever it was stored.
 * See docs/permissions.md.
 *
 * A file in another worktree is also judged as if it were in the caller's. A relative path is tried
 * from the worktree's top, from the caller's folder, and from where a `cd` in that command or the
 * 24 before it led.
 *
 * A gate holds the rules as they are now, and lasts for one call. A NULL gate lets all pass.
 * Errors stick in the store's database handle.
 */
#pragma once

#include "store/store.h"

struct gate;

/*
 * For a model that works in `folder` of `worktree`, or with NULL in this process's folder. Gives
 * NULL if no rule denies any reading. If the rules cannot be read, every file counts as denied.
 */
struct gate *withhold_begin(struct arena *arena, struct store *store, const char *worktree,
                            const char *folder);
/* A gate that withholds what either of two new ones does. Each may be NULL. */
struct gate *withhold_both(struct gate *first, struct gate *second);

struct verdict {
	/*
	 * Why an item's text, or an event's patch, error and output, are withheld: the rest of a
	 * sentence that starts with "withheld". It names no stored thing. NULL if they pass.
	 */
	const char *why;
	bool subject_too; /* the event's own words hold the file's text, as in `echo x > file` */
};

struct verdict withhold_judge(struct gate *gate, int64_t ref);
/* The `why` of an event whose subject is withheld, or NULL. It reads no output. */
const char *withhold_subject(struct gate *gate, int64_t ref);
