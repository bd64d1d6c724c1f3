/*
 * Erasing: making deleted text vanish from the project's files.
 *
 * A delete leaves its bytes in free pages, in the unused parts of live pages, in
 * the WAL, in the index and in any database that was set aside. The transaction
 * that deletes also notes the debt, so that the next open pays it after a crash.
 */
#pragma once

#include "store/store.h"

/* Call it inside the transaction that deletes. */
void erase_owe(struct store *store);
bool erase_is_owed(struct db *db);
/* Also gives the freed space back to the file system. */
bool erase_if_owed(struct store *store, struct error *err);
