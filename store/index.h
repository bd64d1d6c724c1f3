/*
 * The search index: every stored text, in passages, in a contentless FTS5 table.
 *
 * It trails the texts, and can be rebuilt from them. Whoever searches brings it
 * up to date first.
 */
#pragma once

#include "store/store.h"

/* Prepares a new connection. It reads nothing. */
bool index_attach(struct store *store, struct error *err);
/* Indexes the texts that are new, in turns that let other writers in. */
bool index_update(struct store *store, struct error *err);

/* Inside a write transaction: takes out texts that are about to go. The ids ascend. */
void index_forget(struct store *store, const int_list *texts);
/* Inside a write transaction: rewrites the index without any trace of forgotten words. */
void index_compact(struct store *store);
