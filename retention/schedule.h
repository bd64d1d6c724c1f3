/* When the sweep runs. Starting it never waits, and a failure to start is logged. */
#pragma once

#include "store/project.h"

/* Starts a sweep of all projects, unless one has started within a day. */
void schedule_daily_sweep(const char *root);
/* Starts a sweep of a project whose session or server has just ended. */
void schedule_closing_sweep(const struct project *project);

void schedule_note_sweep(const char *root);
/* When a sweep of all projects last started, or 0. */
int64_t schedule_last_sweep(const char *root);
