/*
 * Batches: documents on their way into or out of the index.
 *
 * A reader cuts documents into passages. batch_start() has their terms made, by
 * a worker if they are many, while the caller writes the batches before.
 */
#pragma once

#include "base/worker.h"
#include "store/db.h"
#include "store/index/passages.h"
#include "store/index/terms.h"

/* The numbers are stored. */
enum document_role {
	DOCUMENT_SUBJECT,
	DOCUMENT_DETAIL,
	DOCUMENT_ITEM,
};

/* False if an item's source is just its path, or the folder in which that was found. */
bool document_is_labelled(struct text source, struct text path);

struct batch_passage {
	int64_t document;
	int64_t number; /* within the document */
	bool last;
	int64_t id;
	int64_t start;
	int64_t size;
	int64_t line;
	bool code;

	size_t at; /* where its context, text and tags are in the batch */
	struct passage_parts parts;
	struct passage_terms terms;
};

struct index_batch {
	struct arena arena;
	LIST(struct batch_passage) passages;
	struct buf text;
	struct buf columns;
	struct buf spellings;
	struct index_terms *terms;
	struct job job;
};

struct document_row {
	int64_t id, text, size, role, kind, about;
	struct text source, path;
	int64_t first, count; /* of its passages that the index has */
};

/* Reads the document that `sql` gives after the one with the id `after`. False if there is none. */
bool batch_find_document(struct arena *arena, struct db *db, const char *sql, int64_t after,
                         struct document_row *row);

struct batch_reader {
	struct db *db;
	/* Gives the next document after the one with the id ?1. */
	const char *sql;
	/* Whether to read the passages that the index has, or those that it lacks. */
	bool indexed;
	int64_t next_id; /* for a document that has no passages yet */

	/* The document that is being read. */
	bool open;
	int64_t document, text, size, first, count;
	int64_t number, start, line;
	bool titled; /* its name is its title, and not just context */
	bool code;   /* all of it is, whatever it looks like */
	struct buf name;
	struct buf tags;
	struct passages passages;
	struct buf window;
	size_t used; /* of the window */
};

/* Empties the batch and fills it. False if there was nothing left. */
bool batch_fill(struct index_batch *batch, struct batch_reader *reader);
/* Until its job is done, the batch and `terms` are not the caller's. */
void batch_start(struct index_batch *batch, struct index_terms *terms, struct worker *worker);
