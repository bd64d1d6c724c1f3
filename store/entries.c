#include "store/entries.h"

#include "base/clock.h"
#include "store/entries.sql.h"
#include "store/record.h"
#include "store/texts.h"

/* For each stretch, every subject is looked up again. */
#define STRIDE_GROWTH 4

static void query(struct entries *entries, const struct filter *filter)
{
	entries->row = db_query(entries->db, SQL_NEWEST_FIRST,
	                        DB_ARGS(FILTER_ARGS(filter), db_string(entries->subjects)));
}

struct entries entries_begin(struct arena *arena, struct db *db, const struct filter *filter)
{
	struct entries entries = {db, *filter, filter_memory(arena, db, filter), .stride = 1};
	entries.subjects = filter->file ? filter_file_subjects(arena, db, filter) : NULL;
	if (!entries.subjects && !filter_narrows_tallies(filter)) {
		query(&entries, filter);
		return entries;
	}
	struct row *row = db_query(
		db, SQL_HOURS,
		DB_ARGS(db_string(filter->session), db_string(filter->worktree),
	                db_string(filter->host), db_int(filter->kinds), db_int(filter->outcome),
	                db_int(filter->after / HOUR_MS),
	                db_int((filter->before ? filter->before : INT64_MAX - HOUR_MS) / HOUR_MS)));
	for (int64_t hour; db_fetch(db, row, NULL, &hour);)
		list_push(arena, &entries.hours, hour);
	return entries;
}

static bool next_stretch(struct entries *entries)
{
	size_t count = MIN(entries->stride, entries->hours.len);
	if (!count)
		return false;
	struct filter filter = entries->filter;
	int64_t end = (entries->hours.items[0] + 1) * HOUR_MS;
	filter.after = MAX(filter.after, entries->hours.items[count - 1] * HOUR_MS);
	if (!filter.before || filter.before >= end) {
		filter.before = end;
		filter.before_id = 0;
	}
	entries->hours.items += count;
	entries->hours.len -= count;
	entries->stride *= entries->subjects ? STRIDE_GROWTH : 1;
	query(entries, &filter);
	return true;
}

bool entries_next(struct entries *entries, struct entry_key *key)
{
	do {
		while (entries->row && db_fetch(entries->db, entries->row, NULL, &key->ref,
		                                &key->subject, &key->time, &key->id, &key->kind))
			if (filter_has_subject(&entries->memory, key->kind, key->subject))
				return true;
		entries->row = NULL;
	} while (next_stretch(entries));
	return false;
}

void entries_end(struct entries *entries)
{
	db_done(entries->row);
}

bool entries_get(struct arena *arena, struct db *db, int64_t ref, struct log_entry *entry)
{
	return db_fetch_one(db, SQL_ENTRY, DB_ARGS(db_int(ref)), arena, &entry->ref,
	                    &entry->session, &entry->host, &entry->worktree, &entry->time,
	                    &entry->kind, &entry->flags, &entry->exit_code, &entry->tool,
	                    &entry->subject, &entry->detail, &entry->output);
}

int64_t entries_of_output(struct db *db, int64_t output)
{
	return db_value(db, SQL_OF_OUTPUT, DB_ARGS(db_int(output)));
}

struct text entries_source(struct arena *arena, struct db *db, int64_t kind, int64_t subject)
{
	return kind >= EVENT_COMMAND && kind <= EVENT_TOOL
	               ? texts_head(arena, db, subject, BLOCK_SIZE - 1)
	               : text_of(event_kind_name(kind));
}
