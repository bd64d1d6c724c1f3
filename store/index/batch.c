#include "store/index/batch.h"

#include "base/escape.h"
#include "base/path.h"
#include "store/index/code.h"
#include "store/index/tags.h"
#include "store/record.h"
#include "store/texts.h"

#include <string.h>

/* Some milliseconds of work, against which starting a thread costs little. */
#define BATCH_BYTES ((size_t)256 << 10)
#define BATCH_PASSAGES 1024
/* Of a name. The rest of a long command is found in its event. */
#define NAME_MAX_BYTES 200
/* Of a path. Those above are the same for most of a project. */
#define NAME_COMPONENTS 3

static const char *const markdown_endings[] = {"md", "markdown", "mdx", "mdc", "txt", NULL};
static const char *const prose_endings[] = {"rst",  "adoc", "org", "tex",
                                            "html", "htm",  "log", NULL};

bool document_is_labelled(struct text source, struct text path)
{
	bool above = text_equals(source, text_slice(path, 0, source.len)) &&
	             (source.len == path.len || path.data[source.len] == '/');
	return source.len && !above;
}

static void add_name(struct buf *name, struct text label)
{
	size_t start = label.len;
	if (text_starts_with(label, "/") && !text_contains(label, " "))
		for (int slashes = 0; start && slashes < NAME_COMPONENTS;)
			slashes += label.data[--start] == '/';
	else
		start = 0;
	buf_add(name, text_head(text_from(label, start), NAME_MAX_BYTES));
	buf_add_char(name, '\n');
}

static void judge_file(struct batch_reader *reader, struct arena *arena, const char *path)
{
	const char *dot = strrchr(path_name(path), '.');
	char *ending = arena_string(arena, text_of(dot ? dot + 1 : NULL));
	for (char *c = ending; *c; c++)
		*c = ascii_lower(*c);
	reader->passages.markdown = !dot || text_lookup(text_of(ending), markdown_endings) >= 0;
	reader->code =
		!reader->passages.markdown && text_lookup(text_of(ending), prose_endings) < 0;
}

bool batch_find_document(struct arena *arena, struct db *db, const char *sql, int64_t after,
                         struct document_row *row)
{
	return db_fetch_one(db, sql, DB_ARGS(db_int(after)), arena, &row->id, &row->text,
	                    &row->size, &row->role, &row->kind, &row->about, &row->source,
	                    &row->path, &row->first, &row->count);
}

/* A document has the kind of its first event alone. A script may be run before it is read. */
static void tag_subject(struct batch_reader *reader, int64_t kind, enum tag_holder holder,
                        struct text subject)
{
	bool on_file = kind == EVENT_EDIT || kind == EVENT_READ;
	if (on_file || text_starts_with(subject, "/") || !text_contains(subject, " "))
		tags_of_paths(&reader->tags, holder, subject);
}

static void describe(struct arena *arena, struct batch_reader *reader,
                     const struct document_row *row)
{
	int64_t role = row->role;
	int64_t kind = row->kind;
	reader->name.len = reader->tags.len = 0;
	reader->passages = (struct passages){0};
	reader->titled = role == DOCUMENT_ITEM && kind != ITEM_OUTPUT;
	reader->code = role != DOCUMENT_ITEM && (kind == EVENT_COMMAND || kind == EVENT_EDIT);

	if (role == DOCUMENT_DETAIL) {
		struct text subject = texts_head(arena, reader->db, row->about, BLOCK_SIZE - 1);
		add_name(&reader->name, text_head(subject, PASSAGE_SIZE));
		tag_subject(reader, row->kind, TAG_BODY, subject);
	}
	if (role == DOCUMENT_ITEM) {
		tags_of_paths(&reader->tags, TAG_BODY, row->path);
		if (document_is_labelled(row->source, row->path))
			add_name(&reader->name, row->source);
		add_name(&reader->name, row->path);
		reader->passages.markdown = reader->titled;
		if (kind == ITEM_FILE)
			judge_file(reader, arena, arena_string(arena, row->path));
	}
}

/* What is left of the document, or more than a passage of it. */
static struct text look_ahead(struct batch_reader *reader)
{
	struct buf *window = &reader->window;
	int64_t end = reader->start + (int64_t)(window->len - reader->used);
	if (window->len - reader->used <= PASSAGE_SIZE && end < reader->size) {
		buf_drop(window, reader->used);
		reader->used = 0;
		size_t had = window->len;
		texts_read_block(reader->db, reader->text, end / (int64_t)BLOCK_SIZE, window);
		if ((int64_t)(window->len - had) != MIN(reader->size - end, (int64_t)BLOCK_SIZE))
			db_damaged(reader->db, "a stored text");
	}
	return text_from(buf_text(window), reader->used);
}

static bool open_next(struct batch_reader *reader)
{
	struct arena arena = {0};
	struct document_row row;
	reader->open = batch_find_document(&arena, reader->db, reader->sql, reader->document, &row);
	if (reader->open) {
		reader->document = row.id;
		reader->text = row.text;
		reader->size = row.size;
		reader->count = row.count;
		reader->first = row.count ? row.first : reader->next_id;
		reader->number = reader->start = 0;
		reader->line = 1;
		reader->window.len = reader->used = 0;
		describe(&arena, reader, &row);
		if (row.role == DOCUMENT_SUBJECT)
			tag_subject(reader, row.kind, TAG_SUBJECT, look_ahead(reader));
	}
	arena_free(&arena);
	return reader->open;
}

static size_t add_part(struct index_batch *batch, size_t at, struct text text)
{
	size_t start = batch->text.len;
	buf_add(&batch->text, text);
	escape_remove(&batch->text, start);
	return batch->text.len - at;
}

static void add_passage(struct index_batch *batch, const struct batch_reader *reader,
                        struct passage passage, struct text text)
{
	struct batch_passage added = {
		.document = reader->document,
		.number = reader->number,
		.last = reader->start + (int64_t)text.len == reader->size,
		.id = reader->first + reader->number,
		.start = reader->start,
		.size = (int64_t)text.len,
		.line = reader->line,

		.at = batch->text.len,
	};
	passages_add_headings(&reader->passages, &batch->text);
	added.parts.context = add_part(batch, added.at, TEXT("\n"));
	size_t name_end = add_part(batch, added.at, buf_text(&reader->name));
	if (!reader->titled || reader->number)
		added.parts.context = name_end;
	added.parts.title = add_part(batch, added.at, text_slice(text, 0, passage.heading));
	added.parts.text.len = add_part(batch, added.at, text_from(text, passage.heading));
	added.code =
		reader->code || passage.fenced ||
		code_is_likely(text_from(buf_text(&batch->text), added.at + added.parts.title));
	size_t tags_at = batch->text.len;
	buf_add(&batch->text, buf_text(&reader->tags));
	buf_add_string(&batch->text, added.code ? TAG_CODE " " : "");
	added.parts.tags.len = batch->text.len - tags_at;
	list_push(&batch->arena, &batch->passages, added);
}

bool batch_fill(struct index_batch *batch, struct batch_reader *reader)
{
	batch->text.arena = batch->columns.arena = batch->spellings.arena = &batch->arena;
	batch->passages.len = batch->text.len = batch->columns.len = batch->spellings.len = 0;
	while (batch->text.len < BATCH_BYTES && batch->passages.len < BATCH_PASSAGES &&
	       (reader->open || open_next(reader))) {
		struct text rest = look_ahead(reader);
		if (rest.len == 0)
			db_damaged(reader->db, "a stored text");
		if (reader->db->failed)
			return false;
		struct passage passage = passages_next(&reader->passages, rest);
		struct text text = text_slice(rest, 0, passage.size);
		if ((reader->number < reader->count) == reader->indexed)
			add_passage(batch, reader, passage, text);
		reader->used += text.len;
		reader->start += (int64_t)text.len;
		reader->line += (int64_t)text_count(text, '\n');
		reader->next_id = reader->first + ++reader->number;
		reader->open = reader->start < reader->size &&
		               (!reader->indexed || reader->number < reader->count);
	}
	return batch->passages.len > 0;
}

static void make_terms(void *argument)
{
	struct index_batch *batch = argument;
	list_each (passage, &batch->passages) {
		passage->parts.text.data = batch->text.data + passage->at;
		passage->parts.tags.data = passage->parts.text.data + passage->parts.text.len;
		passage->terms = index_terms_add(batch->terms, passage->id, passage->parts,
		                                 &batch->columns, &batch->spellings);
	}
}

void batch_start(struct index_batch *batch, struct index_terms *terms, struct worker *worker)
{
	batch->terms = terms;
	if (worker->started || batch->text.len > BATCH_BYTES / 8)
		worker_add(worker, &batch->job, make_terms, batch);
	else
		make_terms(batch);
}
