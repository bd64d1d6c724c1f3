/*
 * The passages of one output that best match some queries, found as it streams
 * by. A line ranks by the query's words that it holds, the rare ones counting
 * most. Memory is bounded, and where the text was cut makes no difference.
 *
 * Words are sought as substrings, not through the index's tokenizer: "fail" is to
 * find "FAILURE", and only the query is split, however long the output.
 */
#pragma once

#include "base/buf.h"

/* With more, none would get room for a passage. */
#define MATCHER_QUERIES_MAX 32

struct matcher *matcher_new(struct arena *arena, const text_list *queries);
/* Has the form that body_watch() takes. */
void matcher_feed(void *object, struct text piece);
/* After the last piece: adds at most `budget` bytes of passages, with line numbers. */
void matcher_write(struct matcher *matcher, size_t budget, struct buf *out);
