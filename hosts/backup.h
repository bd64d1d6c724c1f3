/* Verbatim copies of the users' files that we edit, in backups/ under the storage root. */
#pragma once

#include "base/arena.h"

/* Keeps `text` as the newest copy of the file at `path`, and gives the copy's path. */
const char *backup_save(struct arena *arena, const char *root, const char *path, struct text text,
                        struct error *err);
