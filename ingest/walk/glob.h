/* Patterns for paths, as in `include` and `exclude`. Both are taken as lists of components. */
#pragma once

#include "base/buf.h"

typedef LIST(string_list) glob_list;

/*
 * Adds a pattern: `*`, `?`, `[a-z]`, `{a,b}` and `**`. Without a slash before its end, it matches
 * at any depth. One that matches a folder matches all that is in it.
 */
bool glob_add(struct arena *arena, glob_list *globs, struct text pattern, struct error *err);
/* Whether any matches the path. */
bool glob_matches(const glob_list *globs, const string_list *path);
/* Whether the parts, each "**" or for fnmatch(3), match all of the path from `first` on. */
bool glob_fits(const string_list *parts, const string_list *path, size_t first, bool any_case);
