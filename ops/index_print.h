/* Telling what was indexed. */
#pragma once

#include "ingest/walk/walk.h"
#include "ops/op.h"
#include "store/record.h"

enum index_outcome {
	INDEX_STORED,
	INDEX_UNCHANGED,
	INDEX_CACHED,
};

struct index_entry {
	struct item item;
	int64_t replaces; /* a ref, or 0 */
	enum index_outcome outcome;
};

typedef LIST(struct index_entry) index_entries;

/* Prints one item's line, or its JSON object. */
void index_print(struct call *call, const struct item *item, enum index_outcome outcome);
/* Prints what a walk gave and skipped, and sets the call's status. */
void index_print_files(struct call *call, const struct walk *walk, struct text source,
                       const index_entries *entries, int64_t removed);
