/*
 * The state of a live session: one small file under sessions/, which ties the
 * session to the project that it started in and to its host's process.
 *
 * Hosts run hooks in parallel. `state` may be read at any time. To change it,
 * change what session_edit() gives, and then call session_save().
 */
#pragma once

#include "base/process.h"
#include "store/project.h"

struct session_fold {
	const char *ref;
	const char *kind; /* of call, hashed */
	int64_t left;     /* bytes that may still be read back before the fold counts as a loss */
};

/*
 * It holds no captured text: an int_list has the hashes of its latest values, oldest first. A new
 * field needs a row in session.c, and starts as zero.
 */
struct session_state {
	int64_t pid, started; /* of the host's process */
	int64_t active;       /* by the steady clock */
	const char *mode;     /* the latest that a moment had */
	int_list calls;       /* to our tools, by which the server tells who calls it */
	string_list folders;  /* in which they were made: see session_folder() */
	int64_t caller;       /* the agent that made the latest: see rerun_agent() */
	int64_t forked;       /* when it began as a fork, until its parent is known */
	bool restrained;      /* the execute tools would have refused, at some time */
	bool excluded;        /* a moment was in a folder where capture is off */
	bool excluded_now;    /* so was the latest call to our tools */

	LIST(struct session_fold) folds;
	int_list spared;    /* kinds of call that are no longer folded */
	int64_t unfolded;   /* bulky outputs that the host let us not replace */
	const char *checks; /* hashes and counts of failed runs: see ingest/rerun.h */
	int_list noted;     /* errors that were looked up for a note */

	/* Until the session goes on: the compaction that was logged, and when it was briefed. */
	int_list compaction;
	int64_t briefed;
	/* For a host with a late brief, or one whose start takes no context. */
	int_list compaction_id;
	bool brief_pending;
	bool pending_is_new; /* what is owed is a new session's context, which has no brief */
};

struct session {
	struct arena *arena;
	const char *file;
	const char *host;
	const char *id;
	struct project project;
	const struct session_state *state;
	int lock;
	bool newer; /* of a later format, which still says whose it is, but cannot be locked */
};

typedef LIST(struct session) session_list;

/* False if the session has no state file. */
bool session_load(struct arena *arena, const char *root, const char *host, const char *id,
                  struct session *session);
/* A session that has no state file until its first session_save(). */
void session_new(struct arena *arena, const struct project *project, const char *host,
                 const char *id, struct session *session);
bool session_all(struct arena *arena, const char *root, session_list *sessions, struct error *err);

/* Locks the state file and reads it again. */
bool session_lock(struct session *session, struct error *err);
/* Likewise, and gives the state to change. If the lock fails, the changes go nowhere. */
struct session_state *session_edit(struct session *session, struct error *err);
/* Writes the state, and unlocks. Give it the same `err`: it also fails if session_edit() did. */
bool session_save(struct session *session, struct error *err);
bool session_end(struct session *session, struct error *err);

/* Notes that the session is active now, in the process that started this one. */
void session_claim(struct session_state *state);
struct process session_process(const struct session *session);

/* Adds to a list of the locked state. False if the value was there already. */
bool session_remember(struct session *session, int_list *list, struct text value);
bool session_recalls(const int_list *list, struct text value);

/* Notes a call to our tools in the locked state. `call` may be empty, and `folder` NULL. */
void session_note_call(struct session *session, struct session_state *state, struct text call,
                       const char *folder);
/* The folder of this call, or else of the latest, or NULL. Subagents may each have their own. */
const char *session_folder(const struct session *session, const char *call);

/* What a call to one of our tools or commands tells about who makes it. Any may be NULL. */
struct session_clues {
	const char *id;      /* certain */
	const char *call;    /* the host's id of this call, which ctx-guard noted in `calls` */
	const char *last_id; /* from the environment, where it may have gone stale */
};

/* Finds the calling session. Without a clue, it is the latest of a host that started us. */
bool session_identify(struct arena *arena, const struct project *project,
                      const struct session_clues *clues, struct session *session);
