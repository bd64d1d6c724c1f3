/*
 * The places in one output that best match the queries of a run.
 *
 * The output is searched in a store of its own in memory, so nothing needs to have been stored.
 * Of a long one, only what skimming keeps goes there.
 */
#pragma once

#include "ingest/run/skim.h"

/* With more, none would get room for a passage. */
#define INTENT_QUERIES_MAX SKIM_QUERIES_MAX

struct intent *intent_new(struct arena *arena, const text_list *queries);
/* Has the form that body_watch() takes. */
void intent_feed(void *object, struct text piece);
/* After the last piece: adds at most `budget` bytes of matches, with line numbers. */
void intent_write(struct intent *intent, size_t budget, struct buf *out);
