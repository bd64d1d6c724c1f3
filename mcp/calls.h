/* tools/call: from a request to an operation, with its caller, progress and cancellation. */
#pragma once

#include "mcp/protocol.h"
#include "mcp/tools.h"

/* Fills in the result of a call, here and now. `source` is that of its parameters. */
void calls_run(struct server *server, const struct tool *tool, const cJSON *params,
               struct text source, cJSON *result);
/* Has a worker make the call and send a copy of `response` with the result filled in. */
bool calls_start(const struct server *server, const struct tool *tool, struct text id,
                 struct text source, const cJSON *response, struct error *err);
/* Counts the tool list and the instructions against the savings. */
void calls_count_list(struct server *server, size_t size);
