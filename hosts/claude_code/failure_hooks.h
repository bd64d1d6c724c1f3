/* Others' hooks for a failed tool, which would not run for a command that we have appended to. */
#pragma once

#include "rules/rules.h"

/* Whether there is one in these settings, in a plugin that they enable, or in a skills folder's. */
bool claude_code_has_failure_hook(struct arena *arena, const struct rules *rules);
