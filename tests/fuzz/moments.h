#pragma once

#include "hosts/moment.h"

/* Makes a moment's record as the hooks and the import do, and checks it. */
void moments_check(struct arena *arena, const struct moment *moment);
