/* What the tools of Gemini CLI give, and those of its fork, Qwen Code. */
#pragma once

#include "hosts/moment.h"

/* The text of an `llmContent`, which is a string or parts, without the host's tags around it. */
struct text gemini_cli_content(struct arena *arena, const cJSON *content);

/*
 * After moment_name_tool(): sets a plan's `subject`, and `patch`, `output`, `failed` and
 * `exit_code`. `content` is the result as the model gets it (`llmContent`), and `display` as the
 * user does (`returnDisplay`), or NULL. Set `failed` first if the host reports an error.
 */
void gemini_cli_read_result(struct arena *arena, struct moment *moment, const cJSON *arguments,
                            struct text content, const cJSON *display);
