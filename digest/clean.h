/* Lines as a terminal would leave them, in valid UTF-8. */
#pragma once

#include "base/buf.h"

/* Adds a line without its escape codes, control bytes and what CR drew over. True if it was red. */
bool digest_clean(struct text line, struct buf *out);
/* Turns each run of white space into one space, in place, and gives the new length. */
size_t digest_squeeze(char *data, size_t len);
/* Adds at most `limit` bytes, ending in "…" if that is not all. */
void digest_add_cut(struct buf *out, struct text text, size_t limit);
/* Adds a label and a text as one clean line of at most `limit` bytes, if any of the text fits. */
void digest_add_labelled(struct buf *out, const char *label, struct text text, size_t limit);
