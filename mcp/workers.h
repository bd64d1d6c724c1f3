/* Slow calls, each in a thread of its own. Only the server's main thread calls these. */
#pragma once

#include "base/arena.h"

/* `cancel` becomes readable when the work is no longer wanted. */
typedef void worker_function(void *job, int cancel);

/* `id` is the source of the request's id. False if no thread can be had. */
bool workers_start(struct text id, worker_function *work, void *job, struct error *err);
void workers_cancel(struct text id);
/* Gives the workers `grace` milliseconds, cancels the rest and waits briefly. True if all ended. */
bool workers_stop(int64_t grace);
