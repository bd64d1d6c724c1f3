/*
 * Child processes whose output we read.
 *
 * A child has a session of its own and no terminal. Its input is /dev/null, its
 * two output streams share one pipe, and it has default signal handling, our
 * umask and no other descriptor of ours. If we are killed, a small keeper
 * process ends its process group and removes its scratch folder.
 */
#pragma once

#include "base/buf.h"

struct child_plan {
	const char *const *argv; /* argv[0] is looked up in PATH */
	string_list variables;   /* "NAME=value", over our own environment */
	const char *folder;      /* its working folder */
	const char *scratch;     /* a folder to remove once the child is over, or NULL */
};

struct child_watch {
	int64_t deadline; /* by clock_steady(), or 0 */
	bool release; /* what still runs at the deadline lives on, and its output is discarded */
	int cancel;   /* becomes readable when the child is to be ended, or -1 */
	int signals;  /* each byte that arrives is a signal to pass on, or -1 */
	/* Gets the output, and an empty piece now and then while there is none. */
	void (*take)(void *taker, struct text piece);
	void *taker;
};

enum child_end {
	CHILD_EXITED,
	CHILD_TIMED_OUT,
	CHILD_CANCELLED,
	CHILD_RELEASED,
};

struct child_result {
	enum child_end end;
	int status;      /* as a shell gives it: 128 and the number, for a signal */
	int signal;      /* that ended it, or 0 */
	int64_t group;   /* its process group */
	bool stragglers; /* it exited, and processes that still held its output were ended */
};

/* False if it could not be started. The scratch folder is seen to in either case. */
bool child_run(struct arena *arena, const struct child_plan *plan, const struct child_watch *watch,
               struct child_result *result, struct error *err);
/* Runs a short command for its output. Any end but status 0 within `patience` ms is an error. */
bool child_ask(struct arena *arena, const struct child_plan *plan, int64_t patience,
               struct text *output, struct error *err);

/* The path of a program in one of PATH's absolute folders, or NULL. */
const char *child_find_program(struct arena *arena, const char *name);
