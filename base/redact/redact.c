/*
 * Cuts a text into batches that overlap, has each scanned, and writes it with marks.
 *
 * A batch answers for the secrets that start in its middle. Its two edges are what its rules see
 * of its neighbours. Whole texts and streams are cut at the same places, so both give one result.
 * Batches are taken in pairs, of which a second thread scans one.
 */
#include "base/redact/redact.h"

#include "base/redact/rules.h"
#include "base/worker.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
	BATCH = 1024 * 1024, /* large beside the overlap */
	OVERLAP = 2 * REDACT_REACH,
	STEP = BATCH - OVERLAP, /* from the start of a batch to that of the next */
	PAIR = STEP + BATCH,
};

struct redactor {
	struct buf held;
	struct marks marks;
	size_t copied; /* in the batch: what lies before this has been written or replaced */
	bool overlong; /* the last secret ran to the end of its batch */
	/* Of a whole text, nothing is copied until it has a mark: this is its start until then. */
	const char *unchanged;
	bool hurried;
	int64_t skipped; /* since then */
};

struct redact_batch {
	struct text text;
	struct arena arena;
	struct findings found; /* in the order of the text */
};

static int by_start(const void *left, const void *right)
{
	const struct secret *a = left, *b = right;
	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	if (a->end != b->end)
		return a->end > b->end ? -1 : 1;
	return a->kind && b->kind ? strcmp(a->kind, b->kind) : 0;
}

static void copy_to(struct redactor *r, struct text batch, size_t end, struct buf *out)
{
	if (end > r->copied && !r->unchanged)
		buf_add(out, text_slice(batch, r->copied, end));
	r->copied = MAX(r->copied, end);
}

static void drop_overlong(struct redactor *r, struct text batch)
{
	while (r->copied < batch.len && (unsigned char)batch.data[r->copied] > ' ' &&
	       !byte_in(batch.data[r->copied], "\"'\\"))
		r->copied++;
	r->overlong = r->copied == batch.len;
}

/* A secret that overlaps the one before it goes under that one's mark. */
static void replace(struct redactor *r, struct text batch, const struct secret *secret,
                    struct buf *out)
{
	size_t start = (size_t)(secret->start - batch.data);
	size_t end = (size_t)(secret->end - batch.data);
	if (mark_surrounds(window_of(batch), secret->start) ||
	    mark_surrounds(window_of(batch), secret->end))
		return;
	if (start >= r->copied) {
		copy_to(r, batch, start, out);
		if (r->unchanged)
			buf_add(out, between(r->unchanged, secret->start));
		r->unchanged = NULL;
		marks_write(&r->marks, secret, out);
	}
	r->copied = MAX(r->copied, end);
	r->overlong |= end == batch.len;
}

static void scan_batch(void *argument)
{
	struct redact_batch *batch = argument;
	struct findings *found = &batch->found;
	found->arena = &batch->arena;
	layers_scan(found, batch->text);
	repeats_add(found, batch->text);
	const struct secret *secrets = found->secrets.items;
	size_t sorted = 1;
	while (sorted < found->secrets.len && by_start(&secrets[sorted - 1], &secrets[sorted]) <= 0)
		sorted++;
	if (sorted < found->secrets.len)
		qsort(found->secrets.items, found->secrets.len, sizeof(*secrets), by_start);
}

/* Unless it is the last, the next batch starts OVERLAP before this one's end. Frees the batch. */
static void write_batch(struct redactor *r, struct redact_batch *batch, bool last, struct buf *out)
{
	struct text text = batch->text;
	size_t stop = last ? text.len : text.len - REDACT_REACH;
	if (r->overlong)
		drop_overlong(r, text);
	const char *from = text.data + r->copied;
	list_each (secret, &batch->found.secrets)
		if (!secret->kind)
			marks_reserve(&r->marks, between(secret->start, secret->end));
	list_each (secret, &batch->found.secrets)
		if (secret->kind && secret->start >= from && secret->start < text.data + stop)
			replace(r, text, secret, out);
	copy_to(r, text, stop, out);
	r->copied = last ? 0 : r->copied - STEP;
	r->overlong &= !last;
	arena_free(&batch->arena);
}

/* Writes a pair of batches, or the last one or two if the text is shorter than a pair. */
static void write_batches(struct redactor *r, struct text text, struct buf *out)
{
	struct redact_batch first = {.text = text_slice(text, 0, BATCH)};
	struct redact_batch second = {.text = text_slice(text, STEP, PAIR)};
	struct worker worker = {0};
	struct job job;
	bool both = text.len >= BATCH;
	if (both)
		worker_add(&worker, &job, scan_batch, &second);
	scan_batch(&first);
	write_batch(r, &first, !both, out);
	worker_end(&worker);
	if (both)
		write_batch(r, &second, text.len < PAIR, out);
}

struct text redact(struct arena *arena, struct text text)
{
	if (text.len <= REDACT_ANCHOR)
		return text;
	struct redactor r = {.marks.arena = arena, .unchanged = text.data};
	struct buf out = {.arena = arena};
	struct text rest = text;
	for (; rest.len >= PAIR; rest = text_from(rest, PAIR - OVERLAP))
		write_batches(&r, rest, &out);
	write_batches(&r, rest, &out);
	if (r.unchanged)
		return text;
	buf_string(&out);
	return buf_text(&out);
}

struct redactor *redactor_new(struct arena *arena)
{
	struct redactor *r = arena_alloc(arena, sizeof(*r));
	r->held.arena = r->marks.arena = arena;
	return r;
}

/* Leaves out what is held before this place. */
static void skip_to(struct redactor *r, size_t end)
{
	r->skipped += (int64_t)(end - MIN(end, r->copied));
	r->copied = MAX(r->copied, end);
}

void redactor_feed(struct redactor *r, struct text piece, struct buf *out)
{
	while (piece.len) {
		struct text part = text_slice(piece, 0, PAIR - r->held.len);
		buf_add(&r->held, part);
		piece = text_from(piece, part.len);
		if (r->held.len < PAIR)
			continue;
		size_t done = r->hurried ? PAIR - 2 * OVERLAP : PAIR - OVERLAP;
		if (r->hurried) {
			skip_to(r, done + REDACT_REACH);
			r->copied -= done;
		} else {
			write_batches(r, buf_text(&r->held), out);
		}
		buf_drop(&r->held, done);
	}
}

void redactor_hurry(struct redactor *r)
{
	r->hurried = true;
}

/* The end that stays begins with a line, since no secret holds a line break. */
static void skip_to_ending(struct redactor *r, struct buf *out)
{
	struct text held = buf_text(&r->held);
	size_t start = MAX(r->copied, held.len - OVERLAP);
	size_t line = text_find(text_from(held, start), TEXT("\n"));
	skip_to(r, line == TEXT_NOT_FOUND ? held.len : start + line + 1);
	buf_printf(out, "\n[cut: %" PRId64 " bytes are not kept]\n", r->skipped);
	size_t unseen = held.len - 2 * OVERLAP;
	buf_drop(&r->held, unseen);
	r->copied -= unseen;
	r->overlong = false;
}

int64_t redactor_finish(struct redactor *r, struct buf *out)
{
	if (r->hurried && r->held.len >= 2 * OVERLAP)
		skip_to_ending(r, out);
	if (r->held.len)
		write_batches(r, buf_text(&r->held), out);
	r->held.len = 0;
	return r->skipped;
}
