/*
 * A host's conversation, as far as pruning needs it: the results of its tool calls, oldest first.
 *
 * A host's plugin gives it to `ctx-prune HOST` as one JSON object on standard input:
 *
 *	{"session_id": "…", "cwd": "…", "at": "prompt", "request": 58, "context_tokens": 131000,
 *	 "idle_seconds": 12, "calls": [{"id": "toolu_01", "request": 17, "tool": "Read",
 *	 "input": {"file_path": "…"}, "output": "…", "failed": false}]}
 *
 *	at              "prompt" between turns, or "limit" when the host is about to compact
 *	request         the number of the next model request. A call has that of the request
 *	                that made it. Only differences count.
 *	context_tokens  the size of the context, as the host reports it; 0 if it does not
 *	idle_seconds    since the last request
 *	cache_seconds   how long the provider keeps its cache, if the plugin knows
 *	calls           as the model has them now, stubs included. `tool` and `input` are the
 *	                host's own. One with "keep": true stays.
 *
 * The reply is {"calls": [{"id": "toolu_01", "output": "the stub"}], "note": "for the user"}. By
 * then each text is stored, and the pruning is in the log. No reply means no change, and at the
 * limit that the host should summarise. Like every hook, it exits 0 whatever happens.
 */
#pragma once

#include "hosts/host.h"

/* How the text of a result can be had again. */
enum way_back {
	WAY_NONE,  /* it cannot, or the model must keep it: the result stays */
	WAY_REF,   /* from our store */
	WAY_FILE,  /* from the file that the call names, which we do not store */
	WAY_AGAIN, /* by the same call, which only reads our store */
};

struct result {
	struct moment call; /* with its id, tool, subject and outcome, and the result as `output` */
	int64_t request;    /* the one that made the call */
	int64_t input_size;

	/* Set by stays_judge(). */
	enum way_back way;
	string_list files; /* whose text it may show */
	bool is_log;       /* of a build or test, whose last line sums it up */
	bool is_receipt;   /* of an edit, and says no more than that it was made */
	bool is_digest;    /* then `ref` is the one that it names */

	/* Filled in as the pruning goes. */
	bool chosen;
	int64_t ref;
	bool stored;
	struct body body; /* of one that is not stored yet */
	struct text stub;
};

struct conversation {
	struct arena *arena;
	const char *cwd;
	bool at_limit;   /* the host is about to compact; otherwise this is between turns */
	double warm;     /* the chance that the provider still has the context in its cache */
	int64_t request; /* the number of the next */
	int64_t tokens;  /* of the whole context, or 0 if the host does not say */
	int64_t bytes;   /* of all calls and results */
	bool delivered;  /* its last calls made a commit or a push; set by stays_judge() */
	LIST(struct result) results;
};

/* Reads a plugin's object. The conversation borrows from the payload. */
bool conversation_read(struct arena *arena, const struct host *host, const cJSON *payload,
                       struct conversation *conversation, struct error *err);
