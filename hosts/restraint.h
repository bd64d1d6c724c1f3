/* Modes in which a host lets its agent change nothing. Our tools must not get round them. */
#pragma once

#include "base/json.h"

/* `meta` is the `_meta` of an MCP call, and `state` that of its session. Either may be NULL. */
bool restraint_permits_running(const cJSON *meta, const cJSON *state, struct error *err);
