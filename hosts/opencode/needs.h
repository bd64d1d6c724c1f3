/*
 * OpenCode allows a tool that no rule names. So that ours are no way round the user's rules for
 * `bash`, `read` and `webfetch`, a call that does the like asks for those permissions too.
 */
#pragma once

#include "base/json.h"

/* Adds to `needs`, under each permission that the payload's call needs, the subjects to match. */
void needs_list(const cJSON *payload, cJSON *needs);
