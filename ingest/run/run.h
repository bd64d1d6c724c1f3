/*
 * Running one command for an agent: its output streams to the journal, the run
 * is logged, and what is left in memory is enough for a reply.
 *
 * Any number of threads may run commands at once.
 */
#pragma once

#include "base/child.h"
#include "hosts/sandbox.h"
#include "store/session.h"

/* With its frame and a warning, a reply of this size stays under 16 KiB. */
#define RUN_REPLY_MAX ((size_t)15000)

struct run {
	struct child_plan plan;
	struct sandbox sandbox;   /* that the plan runs in */
	struct child_watch watch; /* its `take` and `taker` are set here */

	const struct project *project; /* NULL to store nothing */
	struct switches *switches;     /* for execute_name(); may be NULL */
	const struct session *session; /* may be NULL */
	const char *tool;              /* for the log */
	struct text command;           /* likewise */
	struct text source;            /* of the output's item */
	bool is_code;                  /* the command is not a shell's */
	bool counted;                  /* whether the reply is counted against savings elsewhere */

	bool never_folds;       /* the user has turned folding off */
	string_list fold_never; /* or off for these commands */

	text_list queries;
	size_t budget; /* for `folded` */
	/* Called often while the command runs, with the bytes of output so far. May be NULL. */
	void (*tick)(void *ticker, int64_t size);
	void *ticker;
};

struct run_result {
	struct child_result child;
	bool failed;
	const char *outcome; /* "exit 2", "timed out after 5.0 s" */
	struct text output;  /* as it was printed, if `whole` */
	bool whole;          /* the output is best shown as it is, where there is room */
	/* The digest and the matching passages. Empty if the whole is within the budget. */
	struct text folded;
	const char *warning; /* why the run was not stored, or NULL */
};

/* False if the command could not be started. Only the result is left in the arena. */
bool run_capture(struct arena *arena, const struct run *run, struct run_result *result,
                 struct error *err);

/* The bytes that a text takes in a reply, where control characters and stray bytes grow. */
size_t run_cost(struct text text);
/* The whole lines from the start of a text that cost at most `budget`. */
struct text run_fit(struct text text, size_t budget);
/* The outcome on a line of its own, and the output. */
struct text run_whole(struct arena *arena, const struct run_result *result);
