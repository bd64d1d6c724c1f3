/* File names. */
#pragma once

#include "base/arena.h"

const char *path_join(struct arena *arena, const char *folder, const char *name);
/* The last component. */
const char *path_name(const char *path);
/* All but the last component. The parent of "/" is "/". */
const char *path_parent(struct arena *arena, const char *path);

/* $HOME, or NULL if that is not an absolute path. */
const char *path_home(void);
/* Replaces a leading "~" by the home folder. */
const char *path_expand(struct arena *arena, const char *path);
/* An absolute path without "." and "..", by its spelling alone. A NULL base is the working folder.
 */
const char *path_absolute(struct arena *arena, const char *base, const char *path);
/* Like path_absolute(), with symbolic links resolved in as much of the path as exists. */
const char *path_real(struct arena *arena, const char *base, const char *path);

/* The part of `path` below `folder` ("" for the folder itself), or NULL if it lies elsewhere. */
const char *path_below(const char *folder, const char *path);
/* For lists: the part of a path below `folder`, or else all of it. `folder` may be NULL. */
const char *path_from(const char *folder, const char *path);
/* For messages: the path with the home folder as "~". */
const char *path_short(struct arena *arena, const char *path);
