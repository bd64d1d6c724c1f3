/* The patterns of `include` and `exclude`. */
#pragma once

#include "base/buf.h"

typedef LIST(string_list) glob_list;

/*
 * Adds a pattern: `*`, `?`, `[a-z]`, `{a,b}` and `**`. Without a slash before its end, it matches
 * at any depth. One that matches a folder matches all that is in it.
 */
bool glob_add(struct arena *arena, glob_list *globs, struct text pattern, struct error *err);
/* Whether any matches the path with these components. */
bool glob_matches(const glob_list *globs, const string_list *path);
