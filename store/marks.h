/* Marks: named numbers in the database. One that is not set is 0. */
#pragma once

#include "store/db.h"

int64_t marks_get(struct db *db, const char *name);
void marks_set(struct db *db, const char *name, int64_t value);
void marks_clear(struct db *db, const char *prefix);
