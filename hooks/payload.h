/* Reading a hook's input. */
#pragma once

#include "base/json.h"

/* Reads one JSON object, which may come late and in pieces. It does not wait for the end of input.
 */
const cJSON *payload_read(struct arena *arena, int fd, struct error *err);
