/* The tools of Copilot CLI, as hooks and transcripts give them. */
#pragma once

#include "hosts/moment.h"

/* moment_name_tool(), which also knows the tools of MCP servers. */
void copilot_cli_name_tool(struct arena *arena, struct moment *moment, const char *name,
                           const cJSON *arguments);

/*
 * After that: sets `patch`, `output`, `failed` and `exit_code` from the result as the model gets
 * it, and makes a plan of a change to the todos. Set `failed` first if the host reports an error.
 */
void copilot_cli_read_result(struct arena *arena, struct moment *moment, const cJSON *arguments,
                             struct text result);
