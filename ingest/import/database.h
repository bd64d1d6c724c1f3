/* Other programs' SQLite databases, read with their WAL and without a change to any file. */
#pragma once

#include "store/db.h"

bool database_is_at(int fd);
/* Opens one in a read transaction. Call db_close() even if this fails. */
bool database_open(struct arena *arena, const char *path, struct db *db, struct error *err);
/* The list ends with NULL. */
bool database_has_tables(struct db *db, const char *const *tables);
