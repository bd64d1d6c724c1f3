/*
 * Joined blocks: the short texts of the older log, compressed together.
 *
 * The log never expires, and a short text compresses badly alone. So the sweeper moves such texts
 * out of their own blocks and into blocks that they share, where they take less than half the
 * room. Readers of texts.h see no difference. docs/storage.md has the format.
 */
#pragma once

#include "store/store.h"

/* Joins the texts of the events that are old at `now`, as far as they fill whole blocks. */
bool joined_update(struct store *store, int64_t now, struct error *err);
/* Adds a text to `out`. False if it is in no joined block. */
bool joined_read(struct db *db, int64_t text, struct buf *out);
/* Takes texts out of their joined blocks. Their ids must be in order, and gone from `texts`. */
void joined_remove(struct db *db, const int_list *texts);
/* Gives each text of an intact joined block its own block again, and drops all joined blocks. */
void joined_split_all(struct db *db);
