/* The npm tool of our name. Beside ours, its hooks would run too and each ctx_* tool show twice. */
#pragma once

#include "base/arena.h"

/* The line of its first entry in a host's JSON or TOML settings file, or 0. */
size_t rival_find(struct arena *arena, const char *path);
