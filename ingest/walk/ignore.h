/*
 * What git would ignore: see gitignore(5).
 *
 * libgit2 only reads the configuration. Its own matcher drops a "!name" that undoes a rule of
 * another file.
 */
#pragma once

#include "base/arena.h"

/* The rules that hold in one folder. They last as long as the arena. */
struct ignore;

/*
 * The rules from outside the tree under `top`, a real path, which need not be a repository.
 * `git_dir` is the common git directory if it is one, or NULL.
 */
const struct ignore *ignore_open(struct arena *arena, const char *top, const char *git_dir,
                                 struct error *err);
/* The rules of the folder above, or for the top those of ignore_open(), with this one's added. */
const struct ignore *ignore_enter(struct arena *arena, const struct ignore *outer,
                                  const char *folder, struct error *err);
/* For the real path of an entry of the folder that the rules are for. */
bool ignore_covers(const struct ignore *ignore, const char *path, bool is_folder);
