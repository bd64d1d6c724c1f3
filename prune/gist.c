#include "prune/gist.h"

#include "base/escape.h"
#include "base/printer.h"
#include "base/worker.h"
#include "digest/definitions.h"
#include "prune/names.h"

#include <stdatomic.h>
#include <string.h>

/* Several times what a stub has room for, since it leaves out those that stand elsewhere. */
#define NAMES_KEPT 160
#define HEADING_MAX 48
/* A test's name can be a sentence, and is of no use if it is cut. */
#define DEFINED_MAX 80
#define ENDING_MAX 100
/* So much text is worth a second thread. */
#define SHARED_FROM ((int64_t)256 << 10)

/* One thread's part: it takes the next result until none is left. It needs an arena of its own. */
struct gist_share {
	struct conversation *conversation;
	struct gist *gists;
	atomic_size_t *next;
	struct arena arena;
	struct buf text;
};

static void watch(void *text, struct text piece)
{
	buf_add(text, piece);
}

/* Gives the text as a terminal would show it, without its secrets. */
static struct text take_in(struct gist_share *share, struct arena *scratch, struct result *result)
{
	struct error never;
	struct body_writer *writer = body_begin(scratch, NULL);
	share->text.len = 0;
	body_watch(writer, watch, &share->text);
	if (result->way != WAY_REF || result->stored)
		body_discard(writer);
	body_write_whole(writer, result->call.output);
	body_finish(writer, &result->body, &never);
	result->body.blocks = arena_text(&share->arena, result->body.blocks);
	escape_remove(&share->text, 0);
	return buf_text(&share->text);
}

static void read_lines(struct arena *arena, struct text text, const struct result *result,
                       struct gist *gist)
{
	bool in_diff = false;
	for (struct text line; text_split(&text, '\n', &line);) {
		int64_t number;
		line = definitions_unnumbered(line, &number);
		gist->first_line = gist->first_line || gist->lines > 4 ? gist->first_line : number;
		gist->last_line = MAX(gist->last_line, number);
		gist->lines++;
		if (result->is_log && text_trim(line).len)
			gist->ending = line;
		in_diff |= text_starts_with(line, "@@ -");
		if (!(result->files.len || in_diff) || gist->defined.len == NAMES_KEPT)
			continue;
		struct text name =
			gist->is_prose ? definitions_heading(line) : definitions_name(line);
		if (name.len && gist->is_prose)
			list_push(arena, &gist->defined,
			          printer_one_line(arena, name, HEADING_MAX));
		else if (name.len && name.len <= DEFINED_MAX)
			list_push(arena, &gist->defined, arena_text(arena, name));
	}
	gist->ending = printer_one_line(arena, gist->ending, ENDING_MAX);
}

static void read_names(struct arena *arena, struct arena *scratch, struct text text,
                       struct gist *gist)
{
	static const uint32_t counts[] = {UINT32_MAX, 8, 4, 2, 1};
	struct name_set set = {.arena = scratch};
	names_add_all(&set, text);
	size_t size = 0;
	gist->mentioned.capacity = MIN(set.names.len, NAMES_KEPT);
	gist->mentioned.items =
		arena_resize(arena, NULL, gist->mentioned.capacity * sizeof(struct text));
	for (size_t i = 1; i < COUNT(counts); i++)
		list_each (known, &set.names)
			if (known->count >= counts[i] && known->count < counts[i - 1] &&
			    gist->mentioned.len < NAMES_KEPT) {
				list_push(arena, &gist->mentioned, known->name);
				size += known->name.len;
			}
	/* The text is about to go. One copy for all, since each would take more room than its name.
	 */
	char *copy = arena_resize(arena, NULL, size);
	list_each (name, &gist->mentioned) {
		name->data = memcpy(copy, name->data, name->len);
		copy += name->len;
	}
}

static void read_share(void *argument)
{
	struct gist_share *share = argument;
	for (size_t i; (i = atomic_fetch_add(share->next, 1)) < share->conversation->results.len;) {
		struct result *result = &share->conversation->results.items[i];
		struct gist *gist = &share->gists[i];
		struct arena scratch = {0};
		if (!result->chosen || result->is_receipt)
			continue;
		list_each (file, &result->files)
			gist->is_prose |= definitions_is_prose(text_of(*file));
		struct text text = take_in(share, &scratch, result);
		read_lines(&share->arena, text, result, gist);
		read_names(&share->arena, &scratch, text, gist);
		arena_free(&scratch);
	}
}

static void free_share(void *share)
{
	arena_free(&((struct gist_share *)share)->arena);
}

struct gist *gist_read_all(struct conversation *conversation)
{
	struct arena *arena = conversation->arena;
	struct gist *gists = arena_alloc(arena, conversation->results.len * sizeof(*gists));
	struct worker worker = {0};
	struct job job;
	atomic_size_t next = 0;
	for (int helper = conversation->bytes >= SHARED_FROM; helper >= 0; helper--) {
		struct gist_share *share = arena_alloc(arena, sizeof(*share));
		*share = (struct gist_share){conversation, gists, &next,
		                             .text.arena = &share->arena};
		arena_defer(arena, free_share, share);
		if (helper)
			worker_add(&worker, &job, read_share, share);
		else
			read_share(share);
	}
	worker_end(&worker);
	return gists;
}
