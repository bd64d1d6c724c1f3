/* Siblings: our other programs, which stand beside the running one. */
#pragma once

#include "base/buf.h"

const char *sibling_path(struct arena *arena, const char *name);
/* Starts the sibling argv[0] in a session of its own, with no descriptor of ours. */
bool sibling_start(const char *const *argv, struct error *err);
/* Likewise, and adds its first write to `out`, if that comes within `patience` milliseconds. */
bool sibling_ask(const char *const *argv, int64_t patience, struct buf *out, struct error *err);
