/* The shape of JSON or JSON Lines, read as a stream: each path with its types and an example. */
#pragma once

#include "base/buf.h"

struct shape *shape_new(struct arena *arena);
/* Reading stops at the first thing that is not JSON. */
void shape_feed(struct shape *shape, struct text piece);
/* How many bytes were JSON. 0 if they held no member of an object or array. */
int64_t shape_size(const struct shape *shape);
/* Adds at most `budget` bytes, in whole lines. Outer paths come first where not all fit. */
void shape_write(const struct shape *shape, size_t budget, struct buf *out);
