/* Stored text, as it is quoted in what we tell a model: valid UTF-8, with no control codes. */
#pragma once

#include "base/buf.h"

/* With each run of white space, line breaks too, as one space. */
struct text quote_line(struct arena *arena, struct text text);
/* At most `limit` bytes of such a line: if it is longer, its start and its end. */
struct text quote_ends(struct arena *arena, struct text line, size_t limit);
/* Both of those. */
struct text quote_short(struct arena *arena, struct text text, size_t limit);
/* Adds the most telling of a failure's lines that fit in `size` bytes, indented and in order. */
void quote_errors(struct buf *out, struct text errors, size_t size);
