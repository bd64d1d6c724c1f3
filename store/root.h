/* The storage root: the one folder that holds everything we store. */
#pragma once

#include "base/arena.h"

/* From CONTEXT_MODE_DIR, CONTEXT_MODE_DATA_DIR or the home folder. Creates nothing. */
const char *root_find(struct arena *arena, struct error *err);

const char *root_error_log(struct arena *arena, const char *root);
/*
 * Notes a fault of a program that has nobody to tell, as "TIME PROGRAM: MESSAGE". The log is
 * bounded. A message names the cause and never quotes captured text, since no purge reaches it.
 */
void root_log_error(const char *root, const char *program, const char *message);
