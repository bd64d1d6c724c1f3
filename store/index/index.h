/*
 * The search index: every stored text, in passages, in a contentless FTS5 table.
 *
 * It trails the texts, and can be rebuilt from them. Whoever searches brings it
 * up to date first.
 */
#pragma once

#include "store/store.h"

/* Indexes the texts that are new, in turns that let other writers in. */
bool index_update(struct store *store, struct error *err);

/* Hears between turns how many bytes are done. If it gives false, the rest waits for a later
 * update. */
struct index_watcher {
	bool (*go_on)(void *context, int64_t done, int64_t total);
	void *context;
};

bool index_update_watched(struct store *store, struct index_watcher watcher, struct error *err);

/* Inside a write transaction, before loose texts go: takes out what has lost its last owner. */
void index_forget(struct store *store);
/* Inside a write transaction, before each index_merge(). */
void index_prepare_merge(struct store *store);
/* Takes all trace of forgotten words out of `words` and `spellings`. It needs no other table. */
void index_merge(struct db *db);

/* Whether the terms that are in the index are those that we would make. */
bool index_is_ours(struct db *db);

struct index_size {
	int64_t passages;
	int64_t words;
};

struct index_size index_size(struct store *store);
