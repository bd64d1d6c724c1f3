/*
 * Claude Code cuts the end off a failing command's output, and lets no hook
 * replace what is left. So we append an `echo` that runs only on failure. The
 * host then sees a success, saves the whole output, and takes our digest.
 */
#pragma once

#include "hosts/moment.h"

/* The host's `append`. */
struct text claude_code_append(struct arena *arena, const struct moment *moment,
                               const char *worktree);
/* If we appended to this command: gives the moment its command, output and outcome as they were. */
void claude_code_read_appended(struct moment *moment, const cJSON *response);
/*
 * The host may move a slow command to the background, and then reports the status of our `echo`.
 * Adds to the model's context a warning when it is moved, and the truth when it has failed.
 */
void claude_code_correct_status(const struct moment *moment, struct buf *context);
