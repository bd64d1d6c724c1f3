/* Opening the dashboard in the user's browser. */
#pragma once

#include "base/arena.h"

/*
 * Other users can read a process's arguments, so the browser is given a private file that leads
 * to the address. Freeing the arena removes that file.
 */
bool browser_open(struct arena *arena, const char *address, struct error *err);
