/* Amounts, as people read them. */
#pragma once

#include "base/arena.h"

/* "812 B", "4.1 KB", "2.0 MB", in powers of 1,000. */
const char *units_size(struct arena *arena, int64_t bytes);
/* "1 event", "2 events". */
const char *units_count(struct arena *arena, int64_t count, const char *noun);
