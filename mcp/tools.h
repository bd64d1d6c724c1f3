/*
 * The tools that the server offers.
 *
 * A tool is an operation (ops/op.h) with a row in tools.c and an entry in tools.json, which is what
 * clients are shown. Hosts send that with every request, so it leaves out the rarer arguments.
 * Its name also goes in hosts/moment.c, so that hooks do not capture our own replies.
 */
#pragma once

#include "ops/op.h"

struct tool {
	const char *name;
	const struct op *op;
};

/* NULL if there is no such tool. */
const struct tool *tools_find(const char *name);
const cJSON *tools_describe(struct arena *arena);
/* Runs a call, and fills in its MCP result. A failure is a result too. */
void tools_call(const struct tool *tool, struct call *call, cJSON *result);
/* Fills in the result of a call that could not be made. */
void tools_fail(cJSON *result, const char *message);
