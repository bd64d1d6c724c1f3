/* Many programs write JSON's letters beyond ASCII as \u escapes, where no search finds them. */
#pragma once

#include "base/buf.h"

/*
 * Moves JSON source from `in` to `out`, with those escapes written as characters. Unless `last`, an
 * escape that may be incomplete stays in `in`.
 */
void document_unescape_json(struct buf *in, bool last, struct buf *out);
