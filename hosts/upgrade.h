/* How this installation would be upgraded. Nothing here runs anything. */
#pragma once

#include "hosts/host.h"

/* The git remote that this build came from, without credentials. Empty if there was none. */
const char *upgrade_remote(void);
/* The commit that it was built from, or likewise empty. */
const char *upgrade_commit(void);
/*
 * Adds the steps to an array, each as {"program", "args"}. `host` may be NULL, for all that are
 * found. Gives what the user must do before them, or NULL.
 */
const char *upgrade_steps(struct arena *arena, const struct host *host, cJSON *steps);
