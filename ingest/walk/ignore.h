/* What git would ignore, through libgit2. */
#pragma once

#include "base/arena.h"

struct ignore;

/*
 * The rules for the tree under `top`, a real path, which need not be a repository. `git_dir` is the
 * common git directory if it is one, or NULL. They last as long as the arena.
 */
struct ignore *ignore_open(struct arena *arena, const char *top, const char *git_dir,
                           struct error *err);
/* `path` is real, and lies under the top. */
bool ignore_covers(struct ignore *ignore, const char *path);
