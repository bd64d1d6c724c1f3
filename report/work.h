/*
 * A session's work: its commands and edits, what they changed, and which failures were fixed.
 *
 * After a check has failed, what follows decides whether that failure is open:
 *
 *	a run as wide (shell/width.h) passes      fixed
 *	a run as wide fails                       replaced by the newer failure
 *	a narrower run passes; files are edited   open, and marked so
 *	it runs with its exit status hidden       fixed if the output ends in a clean summary, and
 *	                                          otherwise open, and marked as run again
 *	its script is removed                     dropped
 *	another check runs                        dropped if it was inline code, a missing program
 *	                                          or a mistyped target
 *
 * A command is taken to start at the top of the worktree, and a `cd` counts only within its own
 * command. A file leaves the list of edited ones with `rm`, `git checkout` or `git restore`.
 *
 * Only a bounded stretch of the log is read, so the time does not grow with the session. Errors
 * stick in the database handle.
 */
#pragma once

#include "shell/check.h"
#include "shell/edits.h"
#include "store/events.h"

enum outcome {
	OUTCOME_UNASKED,
	OUTCOME_UNKNOWN,
	OUTCOME_PASSED,
	OUTCOME_FAILED,
};

struct step {
	struct event_row event;
	struct text command; /* empty for an edit */
	check_list checks;
	change_list changes;
	enum outcome printed; /* what the end of its output says */
};

struct work {
	struct arena *arena;
	struct db *db;
	int64_t session;
	const char *worktree;

	LIST(struct step) steps; /* oldest first */
	struct signs *signs;
	int outputs_read;
};

/* Fills in the steps, given what stands above them: from an event's id on, or for 0 the newest. */
void work_load(struct work *work, int64_t from);

struct edited_file {
	const char *path; /* relative, if it is in the worktree */
	const struct step *step;
};

typedef LIST(struct edited_file) edited_list;

/* At most `most` files that were edited before step `end` and not undone since, newest first. */
edited_list work_edited(const struct work *work, size_t end, size_t most);

struct failure {
	const struct step *step;
	struct text errors;
	const char *withheld; /* why its errors are, or NULL: see withhold.h */
	bool run_again;       /* by a command that hid its outcome */
	bool like_passed;     /* a run that may be narrower has passed since */
	bool edited_since;
};

typedef LIST(struct failure) failure_list;

/* At most `most` failures of the main agent that no later run has settled, newest first. */
failure_list work_open_failures(struct work *work, size_t most);
/* The first later step in which a failure's check passed. NULL if none, or for a throwaway. */
const struct step *work_fix(struct work *work, struct step *failed);
/* The main agent's newest build or test, if that passed. */
const struct step *work_last_pass(struct work *work);
/* How a step's build or test ended. OUTCOME_UNASKED if it has none, or was stopped. */
enum outcome work_outcome(struct work *work, struct step *step);
