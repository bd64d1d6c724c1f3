/*
 * Room on the disk. A delete is a write, and erasing writes the whole database again, so both need
 * room before they give any back. Emptying a whole project needs none: see reset.h.
 */
#pragma once

#include "store/store.h"

/* Whether the disk may be too full to drain this project's journal and rewrite its database. */
bool room_is_short(const struct project *project);

/* Frees, and so erases, the pages of the database that hold nothing, as far as the system can. */
bool room_release(struct store *store, struct error *err);
/* Does that before a rewrite. If that would still fill the disk, fails and says how much it takes.
 */
bool room_make(struct store *store, struct error *err);

/*
 * After a write that failed with `err`. Where room is short, gives back what the attempt took, and
 * adds to the message what works there. Returns false. `store` may be NULL.
 */
bool room_after_failure(const struct project *project, struct store *store, struct error *err);
