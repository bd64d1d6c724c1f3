/*
 * Stored texts, known by id. Equal texts are one, and id 0 is the empty text.
 *
 * Errors stick in the database handle: see db.h.
 */
#pragma once

#include "store/body.h"
#include "store/store.h"

/* A block's id is this many times its text's, plus its number. */
#define BLOCKS_PER_TEXT 4096

/* Stores a body unless its text is there already. Gives 0 if its attachment is gone or damaged. */
int64_t texts_add(struct store *store, const struct body *body);
/* Removes the texts that have lost their last event or item. Call it before such a commit. */
void texts_collect(struct store *store);
/* For joined.c: a text that has lost its own block, and one that gets it back. */
void texts_remove_blocks(struct db *db, int64_t id);
void texts_put_short(struct db *db, int64_t id, struct text text);

bool texts_has(struct db *db, int64_t id);
/* Adds up to `len` bytes from `start` on to `out`. */
void texts_read(struct db *db, int64_t id, int64_t start, size_t len, struct buf *out);
/* The first `limit` bytes at most, in whole characters. */
struct text texts_head(struct arena *arena, struct db *db, int64_t id, size_t limit);
/* Adds one block to `out`. False past the last. */
bool texts_read_block(struct db *db, int64_t id, int64_t number, struct buf *out);
/* Likewise from its own blocks alone, and a damaged one is no error. */
bool texts_try_block(struct db *db, int64_t id, int64_t number, struct buf *out);
/* The offset at which a line starts, counting from 1. Past the last line it is the text's size. */
int64_t texts_line_start(struct db *db, int64_t id, int64_t line);
/* A text's measures, with its packed blocks if an arena is given. */
struct body texts_body(struct arena *arena, struct db *db, int64_t id);
