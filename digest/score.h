/* How likely each line is to explain a failure. */
#pragma once

#include "digest/pool.h"
#include "digest/signs.h"

/* Each sign is a feature. These follow them. */
enum feature {
#define FEATURE(name, guess, weight) FEATURE_##name,
#include "digest/weights.h"
#undef FEATURE
	FEATURE_COUNT,
};

typedef float feature_row[FEATURE_COUNT];

/* A row for each line. Sets `alike` and `first`. */
feature_row *digest_features(struct arena *arena, line_list lines);
/* Sets those and `value` and `headline`. The values add up to 1. */
void digest_score(line_list lines);
