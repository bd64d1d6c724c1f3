/*
 * Bodies: text on its way into the store, redacted and packed.
 *
 * Every stored text is made here, so none escapes redaction. A body is a row of
 * blocks, each compressed alone. The database keeps the blocks as they are.
 */
#pragma once

#include "base/hash.h"
#include "store/block.h"
#include "store/project.h"

/* A longer text keeps its start and its end, so that it cannot evict all the rest. */
#define BODY_MAX INT64_C(128000000)

/* Zeroed, it is the empty body. */
struct body {
	int64_t size;
	int64_t lines;
	int64_t cut; /* bytes left out of the middle */
	struct hash128 hash;
	struct text blocks;     /* the packed blocks, or else */
	struct text attachment; /* the name of the file in the journal that holds them */
};

/* For a process with one thread: after so many milliseconds on long texts, they skip to their end.
 */
void body_limit_time(int64_t duration);

struct body body_of(struct arena *arena, struct text text);

/*
 * Makes a body from pieces, in bounded memory: a large one goes to an attachment in the project's
 * journal, which stays locked until the arena is freed. With no project it stays in memory.
 */
struct body_writer *body_begin(struct arena *arena, const struct project *project);
/* Has `watch` called with each piece of the text as it will be stored. */
void body_watch(struct body_writer *writer, void (*watch)(void *watcher, struct text piece),
                void *watcher);
/* For a text that no host waits for: it is packed a little smaller, and more slowly. */
void body_pack_tightly(struct body_writer *writer);
/* For a text that is only watched and measured: its blocks are not made. */
void body_discard(struct body_writer *writer);
void body_write(struct body_writer *writer, struct text piece);
/* In place of all other writes, for a text that is all there. It is copied less. */
void body_write_whole(struct body_writer *writer, struct text text);
/* Writes what a descriptor gives, up to `most` bytes. */
bool body_write_fd(struct body_writer *writer, int fd, int64_t most, const char *name,
                   struct error *err);
/* The watcher has seen the whole text even if this fails. */
bool body_finish(struct body_writer *writer, struct body *body, struct error *err);
