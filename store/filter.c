#include "store/filter.h"

#include "base/path.h"
#include "store/filter.sql.h"
#include "store/index/index.h"
#include "store/index/tags.h"
#include "store/record.h"
#include "store/texts.h"

#include <inttypes.h>
#include <string.h>

/* Each takes a few microseconds. */
#define SUBJECTS_MAX 3000

bool filter_narrows_tallies(const struct filter *filter)
{
	return filter->session || filter->worktree || filter->host || filter->kinds ||
	       filter->outcome;
}

bool filter_is_set(const struct filter *filter)
{
	return filter_narrows_tallies(filter) || filter->after || filter->before ||
	       filter->source || filter->file;
}

bool filter_has_file(const struct filter *filter, struct text paths)
{
	struct arena arena = {0};
	const char *end = path_join(&arena, "/", filter->file_as_typed);
	bool has = false;
	for (struct text line; !has && text_split(&paths, '\n', &line);) {
		const char *path = arena_string(&arena, line);
		has = path_below(filter->file, path) ||
		      text_ends_with(text_of(path_join(&arena, "/", path)), end);
	}
	arena_free(&arena);
	return has;
}

struct filter_memory filter_memory(struct arena *arena, struct db *db, const struct filter *filter)
{
	int64_t newest =
		filter->source || filter->file ? db_value(db, SQL_NEWEST_SUBJECT, DB_NO_ARGS) : 0;
	newest = MIN(newest, INT32_MAX);
	return (struct filter_memory){db, filter, bits_new(arena, newest), bits_new(arena, newest),
	                              .text.arena = arena};
}

bool filter_has_subject(struct filter_memory *memory, int64_t kind, int64_t subject)
{
	const struct filter *filter = memory->filter;
	if (!filter->source && !filter->file)
		return true;
	if (filter->file && kind != EVENT_EDIT && kind != EVENT_READ)
		return false;
	if (kind < EVENT_COMMAND || kind > EVENT_TOOL)
		return strstr(event_kind_name(kind), filter->source);
	if (bits_has(&memory->read, subject))
		return bits_has(&memory->passed, subject);
	memory->text.len = 0;
	texts_read_block(memory->db, subject, 0, &memory->text);
	struct text text = buf_text(&memory->text);
	bool passes = (!filter->source || text_contains(text, filter->source)) &&
	              (!filter->file || filter_has_file(filter, text));
	bits_add(&memory->read, subject);
	if (passes)
		bits_add(&memory->passed, subject);
	return passes;
}

const char *filter_file_subjects(struct arena *arena, struct db *db, const struct filter *filter)
{
	const char *tags = tags_of_file(arena, TAG_SUBJECT, filter->file, filter->file_as_typed);
	if (!tags || !index_is_ours(db))
		return NULL;
	struct buf ids = {.arena = arena};
	struct row *row = db_query(db, SQL_SUBJECTS_TAGGED, DB_ARGS(db_string(tags)));
	size_t count = 0;
	for (int64_t id; count <= SUBJECTS_MAX && db_fetch(db, row, NULL, &id); count++)
		buf_printf(&ids, "%s%" PRId64, count ? "," : "", id);
	db_done(row);
	return count <= SUBJECTS_MAX ? arena_printf(arena, "[%s]", buf_string(&ids)) : NULL;
}

bool filter_end_at(struct db *db, int64_t ref, struct filter *filter)
{
	return db_fetch_one(db, SQL_MOMENT_OF, DB_ARGS(db_int(ref)), NULL, &filter->before,
	                    &filter->before_id);
}

void filter_sessions(struct arena *arena, struct db *db, const char *prefix, string_list *ids)
{
	struct row *row = db_query(db, SQL_SESSIONS_STARTING, DB_ARGS(db_string(prefix)));
	for (const char *id; db_fetch(db, row, arena, &id);) {
		bool known = false;
		list_each (other, ids)
			known |= strcmp(*other, id) == 0;
		if (!known)
			list_push(arena, ids, id);
	}
}
