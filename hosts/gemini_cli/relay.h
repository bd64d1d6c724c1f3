/*
 * Relaying a digest to Gemini CLI.
 *
 * A hook's own text can stand for a tool's result only as an error. But a hook may name a second
 * call, whose result then stands for the first. So the digest goes into a file in the host's
 * temporary folder, which read_file reads without asking, and is removed once it has been read.
 */
#pragma once

#include "hosts/host.h"

bool gemini_cli_can_relay(struct arena *arena, const struct moment *moment);
/* Adds the second call to the reply. Its result holds the answer's output and context. */
bool gemini_cli_relay(const struct moment *moment, const struct answer *answer, cJSON *specific);
/* The file, if this payload is that of the second call; or NULL. */
const char *gemini_cli_relayed(struct arena *arena, const cJSON *payload);
