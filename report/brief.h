/* The brief: a session's working state, for an agent that has lost its context. */
#pragma once

#include "store/store.h"

#define BRIEF_MAX 2000

/* Adds the brief of the session with this id, or nothing if it has no events. `branch` may be NULL.
 */
bool brief_write(struct store *store, const char *session, const char *branch, struct buf *out,
                 struct error *err);
