/* What git would ignore: see gitignore(5). */
#pragma once

#include "store/repository.h"

/* The rules that hold in one folder. They last as long as the arena. */
struct ignore;

/* The rules from outside the working tree of a repository, or outside a plain folder. */
const struct ignore *ignore_open(struct arena *arena, const struct repository *repository,
                                 struct error *err);
/* The rules of the folder above, or for the top those of ignore_open(), with this one's added. */
const struct ignore *ignore_enter(struct arena *arena, const struct ignore *outer,
                                  const char *folder, struct error *err);
/* For the real path of an entry of the folder that the rules are for. */
bool ignore_covers(const struct ignore *ignore, const char *path, bool is_folder);
