/* What the operations that run code have in common, and running a program for the command line. */
#pragma once

#include "ingest/run/run.h"
#include "ops/op.h"
#include "rules/rules.h"

/*
 * Starts a run from a call's folder, limits and queries, and gives the rules that it must pass.
 * NULL if the arguments are wrong or the host lets nothing run.
 */
const struct rules *execute_begin(struct call *call, struct run *run, struct error *err);
/* Names a run for the log. The output of our own commands is never stored. */
void execute_name(struct arena *arena, struct run *run, struct text command);

/* Prints the output or its digest, and sets the call's status. See child_watch for `signals`. */
bool execute_program(struct call *call, const char *const *argv, int signals, struct error *err);
