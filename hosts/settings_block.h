/*
 * A block of ours in a TOML file that is someone else's, between two comments that mark it.
 *
 * A host that rewrites its file may put tables of its own between the marks. Only the tables
 * whose names hold "context-mode" are ours; all other bytes stay as they are.
 */
#pragma once

#include "base/buf.h"

/*
 * Gives the source with this block in place of an earlier one, or at its end. An empty block
 * removes ours. Fails, giving the line, if a string, array or table name is not closed.
 */
bool settings_block_put(struct arena *arena, struct text source, struct text block,
                        struct text *result, struct error *err);
/* The line of a table that has our name and stands outside our block, or 0. */
size_t settings_block_foreign(struct text source);
