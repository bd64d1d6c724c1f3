/*
 * The databases of the npm tool `context-mode`. For each project it keeps sessions/HASH.db, with
 * short notes on what happened, and content/HASH.db, with indexed texts in chunks.
 *
 *	user_prompt                   becomes a prompt
 *	file_read                     a read
 *	file_edit, file_write         an edit without a patch
 *	error_tool                    a failed tool, with the error as its output
 *	session_start, intent, bash_outcome, and the category sandbox: nothing
 *	any other note                a tool event: the type, then the note
 *	a source and its chunks       one item under its label, unless a newer one has that label
 */
#pragma once

#include "ingest/import/target.h"

bool npm_recognises(struct db *db);
/* False if something was passed over because its folder is not known. Errors stick in `db`. */
bool npm_read(struct target *target, const struct import_file *file, struct db *db);
