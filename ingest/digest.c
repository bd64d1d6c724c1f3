#include "ingest/digest.h"

#include "base/units.h"
#include "ingest/digest_choose.h"
#include "ingest/digest_clean.h"
#include "ingest/digest_score.h"
#include "store/ref.h"

#include <inttypes.h>

struct digest {
	struct arena *arena;
	int64_t size;
	struct buf head;   /* a text that ends within it is read only if it does not fit */
	struct pool *pool; /* NULL until the text is read */
	bool finished;
	line_list lines;
	int64_t line_count;
};

struct digest *digest_new(struct arena *arena)
{
	struct digest *digest = arena_alloc(arena, sizeof *digest);
	digest->arena = digest->head.arena = arena;
	return digest;
}

static void read_piece(struct digest *digest, struct text piece)
{
	pool_feed(digest->pool, piece);
}

static void start_reading(struct digest *digest)
{
	if (digest->pool)
		return;
	struct text head = text_without_bom(buf_text(&digest->head));
	digest->pool = pool_new(digest->arena);
	read_piece(digest, head);
}

void digest_feed(void *context, struct text piece)
{
	struct digest *digest = context;
	size_t room = DIGEST_LARGEST_BUDGET - digest->head.len;
	digest->size += (int64_t)piece.len;
	buf_add(&digest->head, text_slice(piece, 0, room));
	if (piece.len > room) {
		start_reading(digest);
		read_piece(digest, text_from(piece, room));
	}
}

static void finish_reading(struct digest *digest)
{
	if (digest->finished)
		return;
	start_reading(digest);
	digest->lines = pool_finish(digest->pool, &digest->line_count);
	digest_score(digest->lines);
	digest->finished = true;
}

static bool head_is_all(const struct digest *digest)
{
	return digest->size == (int64_t)digest->head.len;
}

/* Whether a failure is plain from the text, as when a pipe has hidden the exit code. */
static bool shows_failure(const struct digest *digest)
{
	bool verdict = false;
	list_each (line, &digest->lines) {
		if (line->heat >= 0.5F && line->signs & (SIGN(VERDICT) | SIGN(TALLY) | SIGN(EXIT)))
			verdict = true;
	}
	return verdict;
}

static void write_first_line(struct digest *digest, const struct digest_request *request,
                             const char *note, size_t budget, struct buf *out)
{
	struct arena arena = {0};
	struct buf line = {.arena = &arena};
	int64_t lines = head_is_all(digest) ? (int64_t)text_lines(buf_text(&digest->head))
	                                    : digest->line_count;
	const char *outcome = request->failed ? "failed" : "ok";
	digest_clean(text_of(request->outcome ? request->outcome : outcome), &line);
	if (request->exit_code > 0)
		buf_printf(&line, " (exit %" PRId64 ")", request->exit_code);
	buf_printf(&line, "%s: %s, %s", note, units_count(&arena, lines, "line"),
	           units_size(&arena, digest->size));
	if (request->ref) {
		struct ref_name ref = ref_name(request->ref);
		buf_printf(&line, ", ref %s. Full text: ctx_read, or `context-mode show %s`",
		           ref.text, ref.text);
	}
	digest_add_cut(out, buf_text(&line), budget - 1);
	buf_add_char(out, '\n');
	arena_free(&arena);
}

/* Adds nothing unless it all fits. */
static bool write_whole(struct digest *digest, const struct digest_request *request, size_t budget,
                        struct buf *out)
{
	if (!head_is_all(digest))
		return false;
	size_t start = out->len;
	write_first_line(digest, request, "", budget, out);
	struct text rest = text_without_bom(buf_text(&digest->head));
	for (struct text line;
	     rest.len && out->len - start <= budget && text_split(&rest, '\n', &line);) {
		digest_clean(line, out);
		buf_add_char(out, '\n');
	}
	if (out->len - start <= budget)
		return true;
	out->len = start;
	return false;
}

static size_t budget_of(const struct digest_request *request, bool failed)
{
	if (request->budget)
		return MIN(request->budget, DIGEST_LARGEST_BUDGET);
	return failed ? DIGEST_FAILURE_BUDGET : DIGEST_SUCCESS_BUDGET;
}

void digest_write(struct digest *digest, const struct digest_request *request, struct buf *out)
{
	if (write_whole(digest, request, budget_of(request, request->failed), out))
		return;
	finish_reading(digest);
	bool hidden = !request->failed && shows_failure(digest);
	bool failed = request->failed || hidden;
	size_t budget = budget_of(request, failed);
	if (hidden && write_whole(digest, request, budget, out))
		return;
	size_t end = out->len + budget;
	write_first_line(digest, request, hidden ? ", but the output shows errors" : "", budget,
	                 out);
	digest_choose(digest->lines, failed ? CHOOSE_FAILURE : CHOOSE_SUCCESS, end - out->len, out);
}

void digest_write_errors(struct digest *digest, size_t budget, struct buf *out)
{
	finish_reading(digest);
	digest_choose(digest->lines, CHOOSE_ERRORS, budget, out);
}
