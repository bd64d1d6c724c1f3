/*
 * Erasing: making deleted text vanish from the project's files.
 *
 * A delete leaves its bytes in free pages, in the unused parts of live pages, in
 * the WAL, in the index and in any database that was set aside. The transaction
 * that deletes also marks erasing as due, so that the next open does it after a crash.
 *
 * Erasing rewrites the database, so what has merely expired waits and shares one rewrite: until a
 * day after the last that expiry caused, and never so long that an hourly sweep would erase it more
 * than a day after it went. Any earlier erasing takes it along.
 */
#pragma once

#include "store/store.h"

/* Call one of these inside the transaction that deletes. */
void erase_schedule(struct store *store);
void erase_defer(struct store *store, int64_t now);

bool erase_is_due(struct db *db);
/* When the wait of what was deferred ends, or 0 if nothing waits. */
int64_t erase_deadline(struct db *db);
/* Whether such a wait is over. One of more than a day was set by a wrong clock. */
bool erase_is_ripe(int64_t deadline, int64_t now);

/* Also gives the freed space back to the file system. */
bool erase_if_due(struct store *store, struct error *err);
/* Likewise, and also for what was deferred, if its wait is over. */
bool erase_if_ripe(struct store *store, int64_t now, struct error *err);
