/*
 * Writes a body. Each piece of text is redacted, measured and packed into blocks, and many blocks
 * spill into an attachment. Of an overlong text only the start and the end are kept.
 */
#include "store/body.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/redact/redact.h"
#include "base/worker.h"
#include "store/journal.h"

#include <inttypes.h>
#include <string.h>

/* The end that an overlong text keeps. It waits in memory. */
#define TAIL_SIZE ((size_t)8 << 20)
/* Leaves room for the line that marks the cut. */
#define HEAD_SIZE (BODY_MAX - (int64_t)TAIL_SIZE - 128)
/* Packed blocks beyond this go to an attachment. */
#define IN_MEMORY_MAX ((size_t)2 << 20)
/* Input is taken in pieces that stay in the processor's cache. */
#define PIECE_SIZE ((size_t)64 << 10)
/* So much at once is worth a second thread, and smaller pieces are gathered up to twice that. */
#define SHARED_FROM ((size_t)256 << 10)

/* 0 for none. Few hooks need the clock, so the deadline is set by the first long text. */
static int64_t time_limit, deadline;

/* Text on its way into a row of blocks. A second thread may fill the row, so it has an arena. */
struct packing {
	struct arena arena;
	struct text text;
	enum block_effort effort;
	struct buf row;
};

struct body_writer {
	struct arena *arena;
	const struct project *project;
	struct redactor *redactor;
	struct buf redacted;
	struct buf open_block;
	struct packing blocks;
	struct body body;
	bool ends_line;
	char *tail; /* a ring */
	int64_t past_head;
	void (*watch)(void *watcher, struct text piece);
	void *watcher;
	int attachment;
	bool discards;
	bool failed;
	struct error failure;
};

static void measure(struct body *body, struct text text)
{
	body->size += (int64_t)text.len;
	body->lines += (int64_t)text_count(text, '\n');
	for (; text.len; text = text_from(text, BLOCK_SIZE))
		hash_extend(&body->hash, text_slice(text, 0, BLOCK_SIZE));
}

static void pack(void *argument)
{
	struct packing *packing = argument;
	if (packing->text.len > BLOCK_SIZE) /* at once, since growing would copy it */
		buf_reserve(&packing->row, packing->text.len + BLOCK_PACKED_MAX - BLOCK_SIZE);
	for (struct text text = packing->text; text.len; text = text_from(text, BLOCK_SIZE))
		block_pack(&packing->row, text_slice(text, 0, BLOCK_SIZE), packing->effort);
}

/*
 * Adds whole blocks, or the last one, while the watcher reads `news`. A second thread takes all of
 * the packing if there is a watcher, and else half.
 */
static void add_blocks(struct body_writer *writer, struct text text, struct text news)
{
	struct worker worker = {0};
	struct job job;
	struct packing *first = &writer->blocks;
	struct packing rest = {.effort = first->effort, .row.arena = &rest.arena};
	first->text = writer->discards ? TEXT("") : text;
	if (first->text.len < SHARED_FROM) {
		pack(first);
	} else {
		first->text.len = writer->watch ? text.len : text.len / BLOCK_SIZE / 2 * BLOCK_SIZE;
		rest.text = text_from(text, first->text.len);
		worker_add(&worker, &job, pack, first);
	}
	measure(&writer->body, text);
	if (writer->watch && news.len)
		writer->watch(writer->watcher, news);
	pack(&rest);
	worker_end(&worker);
	buf_add(&first->row, buf_text(&rest.row));
	arena_free(&rest.arena);
}

static void free_writer(void *argument)
{
	struct body_writer *writer = argument;
	file_close(&writer->attachment);
	arena_free(&writer->blocks.arena);
}

void body_limit_time(int64_t duration)
{
	time_limit = duration;
}

static bool is_late(void)
{
	if (time_limit && !deadline)
		deadline = clock_steady() + time_limit;
	return time_limit && clock_steady() > deadline;
}

struct body_writer *body_begin(struct arena *arena, const struct project *project)
{
	struct body_writer *writer = arena_alloc(arena, sizeof(*writer));
	writer->arena = writer->redacted.arena = writer->open_block.arena = arena;
	writer->blocks.row.arena = &writer->blocks.arena;
	writer->project = project;
	writer->redactor = redactor_new(arena);
	writer->attachment = -1;
	writer->ends_line = true;
	writer->blocks.effort = BLOCK_QUICK;
	arena_defer(arena, free_writer, writer);
	return writer;
}

void body_watch(struct body_writer *writer, void (*watch)(void *watcher, struct text piece),
                void *watcher)
{
	writer->watch = watch;
	writer->watcher = watcher;
}

void body_pack_tightly(struct body_writer *writer)
{
	writer->blocks.effort = BLOCK_TIGHT;
}

void body_discard(struct body_writer *writer)
{
	writer->discards = true;
}

static void spill(struct body_writer *writer)
{
	if (!writer->failed && writer->attachment < 0) {
		writer->attachment = journal_attach(writer->arena, writer->project,
		                                    &writer->body.attachment, &writer->failure);
		writer->failed = writer->attachment < 0;
	}
	if (!writer->failed && !file_write_fd(writer->attachment, buf_text(&writer->blocks.row))) {
		error_fill_errno(&writer->failure, "cannot write to %s/journal",
		                 writer->project->folder);
		writer->failed = true;
	}
	writer->blocks.row.len = 0;
}

static void keep(struct body_writer *writer, struct text text)
{
	if (text.len == 0)
		return;
	writer->ends_line = text.data[text.len - 1] == '\n';
	struct buf *open = &writer->open_block;
	size_t filling = open->len ? MIN(text.len, BLOCK_SIZE - open->len) : 0;
	size_t end = text.len - (text.len - filling) % BLOCK_SIZE;
	buf_add(open, text_slice(text, 0, filling));
	if (open->len == BLOCK_SIZE) {
		add_blocks(writer, buf_text(open), TEXT(""));
		open->len = 0;
	}
	add_blocks(writer, text_slice(text, filling, end), text);
	buf_add(open, text_from(text, end));
	if (writer->project && writer->blocks.row.len > IN_MEMORY_MAX)
		spill(writer);
}

static void take(struct body_writer *writer, struct text text)
{
	size_t room = (size_t)(HEAD_SIZE - writer->body.size) - writer->open_block.len;
	keep(writer, text_slice(text, 0, room));
	for (text = text_from(text, room); text.len;) {
		if (!writer->tail)
			writer->tail = arena_resize(writer->arena, NULL, TAIL_SIZE);
		size_t at = (size_t)writer->past_head % TAIL_SIZE;
		size_t len = MIN(text.len, TAIL_SIZE - at);
		memcpy(writer->tail + at, text.data, len);
		writer->past_head += (int64_t)len;
		text = text_from(text, len);
	}
}

static void take_redacted(struct body_writer *writer)
{
	take(writer, buf_text(&writer->redacted));
	writer->redacted.len = 0;
}

void body_write_whole(struct body_writer *writer, struct text text)
{
	struct arena arena = {0};
	if (text.len > IN_MEMORY_MAX)
		body_write(writer, text);
	else
		take(writer, redact(&arena, text));
	arena_free(&arena);
}

void body_write(struct body_writer *writer, struct text piece)
{
	for (; piece.len; piece = text_from(piece, PIECE_SIZE)) {
		redactor_feed(writer->redactor, text_slice(piece, 0, PIECE_SIZE),
		              &writer->redacted);
		if (writer->redacted.len >= 2 * SHARED_FROM)
			take_redacted(writer);
		if (is_late())
			redactor_hurry(writer->redactor);
	}
}

bool body_write_fd(struct body_writer *writer, int fd, int64_t most, const char *name,
                   struct error *err)
{
	struct buf piece = {.arena = writer->arena};
	ssize_t got = 0;
	while (most > 0 && (got = file_read_some(fd, MIN((size_t)most, PIECE_SIZE), &piece)) > 0) {
		body_write(writer, buf_text(&piece));
		most -= got;
		piece.len = 0;
	}
	return got >= 0 || error_errno(err, "cannot read %s", name);
}

static void keep_tail(struct body_writer *writer)
{
	struct text ring = {writer->tail, MIN((size_t)writer->past_head, TAIL_SIZE)};
	writer->body.cut = writer->past_head - (int64_t)ring.len;
	size_t oldest = (size_t)writer->body.cut % TAIL_SIZE;
	if (writer->body.cut)
		keep(writer, text_of(arena_printf(writer->arena,
		                                  "\n[cut: %" PRId64 " bytes are not kept]\n",
		                                  writer->body.cut)));
	keep(writer, text_from(ring, oldest));
	keep(writer, text_slice(ring, 0, oldest));
}

bool body_finish(struct body_writer *writer, struct body *body, struct error *err)
{
	int64_t skipped = redactor_finish(writer->redactor, &writer->redacted);
	take_redacted(writer);
	keep_tail(writer);
	writer->body.cut += skipped;
	struct text last = buf_text(&writer->open_block);
	if (!writer->body.size && last.len && last.len <= BLOCK_WRAPPED_MAX) {
		measure(&writer->body, last);
		block_wrap(&writer->blocks.row, last);
	} else {
		add_blocks(writer, last, TEXT(""));
	}
	if (writer->attachment >= 0)
		spill(writer);
	*body = writer->body;
	body->lines += !writer->ends_line;
	body->blocks = buf_text(&writer->blocks.row);
	if (writer->failed) {
		*err = writer->failure;
		journal_detach(writer->project, body->attachment);
	}
	return !writer->failed;
}

struct body body_of(struct arena *arena, struct text text)
{
	struct body body = {0};
	struct error never;
	if (text.len == 0)
		return body;
	struct body_writer *writer = body_begin(arena, NULL);
	body_write_whole(writer, text);
	body_finish(writer, &body, &never);
	return body;
}
