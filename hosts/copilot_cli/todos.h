/* Copilot CLI keeps its plan in a table, `todos`, which the model changes with SQL. */
#pragma once

#include "base/arena.h"

/* The steps that a query inserts, or updates or deletes by id, as a plan. Empty if none. */
struct text copilot_cli_todos(struct arena *arena, struct text query);
