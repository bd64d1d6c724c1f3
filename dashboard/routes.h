/*
 * What the dashboard answers: the page's files, and calls of operations.
 *
 * POST /api/NAME/PROJECT_KEY runs an operation with the body as its arguments. The reply is
 * {"output", "warning"}, where the output is what --json prints, or {"error"}. This interface is
 * the page's own, and may change. No lock is held between requests.
 */
#pragma once

#include "store/project.h"

struct reply {
	unsigned status; /* of HTTP */
	const char *type;
	struct text body;
};

struct reply routes_file(struct arena *arena, const char *path);
/*
 * Runs the operation at /api/NAME or /api/NAME/PROJECT, with the body as its arguments. Gives
 * {"records", "warning"}, with what --json would print; "read" has "text" in place of records.
 * No lock outlasts the call.
 */
struct reply routes_call(struct arena *arena, const struct project *here, const char *path,
                         struct text body, int cancel);
/* Gives {"error"}. */
struct reply routes_refusal(struct arena *arena, unsigned status, const char *message);
