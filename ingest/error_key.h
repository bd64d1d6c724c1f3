/* Error keys: a number that two failures share if their error is the same, and distinctive. */
#pragma once

#include "base/arena.h"

/*
 * The key of a failure's error lines. Line numbers, addresses, durations and the folders of
 * absolute paths make no difference. 0 if unrelated faults could well print the same.
 */
int64_t error_key_of(struct arena *arena, struct text lines);
