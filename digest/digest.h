/*
 * Digests: what a model sees in place of a bulky output.
 *
 * Feed the whole text, in pieces cut anywhere, and then write. Memory is bounded
 * whatever the text's size, and where it was cut makes no difference.
 *
 * Lines are chosen in these steps:
 *
 *	pool.c                 keeps the start, the end, and the lines around signs of failure
 *	signs.c, patterns.c    find each line's signs, such as a verdict, a cause or a pass. They
 *	                       give its heat.
 *	features.c, score.c    value it by its signs, the heat around it, its place, and how often
 *	                       its like occurs (repeats.c), with the weights of weights.h
 *	choose.c               takes the last line, exit, tallies, summary and addresses, then one
 *	                       headline for each kind of failure, then passages by value per byte
 *	page.c                 lays them out, with their numbers
 *
 * Beside that, faults.c reads diagnostics and failing tests, groups.c counts them, and changes.c
 * compares them with the last run's.
 */
#pragma once

#include "base/buf.h"

#define DIGEST_FAILURE_BUDGET ((size_t)4096)
#define DIGEST_SUCCESS_BUDGET ((size_t)1024)
/* For a failure that the model has seen before. */
#define DIGEST_UNCHANGED_BUDGET ((size_t)880)
/* A larger one counts as this. */
#define DIGEST_LARGEST_BUDGET ((size_t)65536)

struct digest_request {
	bool failed;
	int64_t exit_code; /* negative if not known */
	/* In place of "ok" or "failed", such as "timed out after 5 s"; or NULL. */
	const char *outcome;
	int64_t ref; /* of the whole text; 0 if that was not stored */
	/* In bytes, with the first line. 0 lets the outcome and the text choose one above. */
	size_t budget;
	struct text
		earlier; /* the trace of this check's last run, if the model still has its digest */
};

struct digest *digest_new(struct arena *arena);
/* Before the first piece, if the command is known to have exited 0: saves most of the time. */
void digest_expect_success(struct digest *digest);
/* Has the form that body_watch() takes. `watcher` is the digest. */
void digest_feed(void *watcher, struct text piece);

/* After the last piece, these may be called in any order, and again. */

/* The first line gives the outcome, the size and the ref, and how to read more. Valid UTF-8. */
void digest_write(struct digest *digest, const struct digest_request *request, struct buf *out);
/* Only that first line, for a text whose words say nothing of the outcome, such as a file. */
void digest_write_heading(struct digest *digest, const struct digest_request *request,
                          struct buf *out);
/* Adds the trace that a later run is compared with: see changes.h. Nothing if this one went well.
 */
void digest_write_trace(struct digest *digest, const struct digest_request *request,
                        struct buf *out);
/* Adds the few lines that best explain a failure, in order and without numbers. */
void digest_write_errors(struct digest *digest, size_t budget, struct buf *out);

/* The ref that a digest names in its first line. Empty for any other text. */
struct text digest_ref(struct text text);
