/*
 * The databases of the npm tool `context-mode`. For each project it keeps sessions/HASH.db, with
 * short notes on what happened, and content/HASH.db, with indexed texts in chunks.
 */
#pragma once

#include "ingest/import/target.h"

bool npm_recognises(struct db *db);
/* False if something was passed over because its folder is not known. Errors stick in `db`. */
bool npm_read(struct target *target, const struct import_file *file, struct db *db);
