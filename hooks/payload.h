/* Reading a hook's input. */
#pragma once

#include "base/json.h"

/*
 * Reads one JSON object, which may come late and in pieces. It does not wait for the end of input.
 * Memory is bounded: an overlong string keeps its start and its end, and then `cut` is set.
 */
const cJSON *payload_read(struct arena *arena, int fd, bool *cut, struct error *err);
