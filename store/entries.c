#include "store/entries.h"

#include "base/clock.h"
#include "store/entries.sql.h"
#include "store/record.h"
#include "store/texts.h"

/* For each stretch, every subject is looked up again. */
#define STRIDE_GROWTH 4
/* The end of its hour is still a number. */
#define TIME_MAX (INT64_MAX - HOUR_MS)

static void query(struct entries *entries, const struct filter *filter)
{
	entries->row = db_query(entries->db, SQL_NEWEST_FIRST,
	                        DB_ARGS(FILTER_ARGS(filter), db_string(entries->subjects)));
}

/* The hours in which the tallies have something that passes. */
static void plan_by_tallies(struct arena *arena, struct entries *entries)
{
	const struct filter *filter = &entries->filter;
	struct row *row =
		db_query(entries->db, SQL_HOURS,
	                 DB_ARGS(db_string(filter->session), db_string(filter->worktree),
	                         db_string(filter->host), db_int(filter->kinds),
	                         db_int(filter->outcome), db_int(filter->after / HOUR_MS),
	                         db_int((filter->before ? filter->before : TIME_MAX) / HOUR_MS)));
	for (int64_t hour, stride = 1, left = 0; db_fetch(entries->db, row, NULL, &hour); left--) {
		if (!left) {
			list_push(arena, &entries->stretches, (struct entries_stretch){hour, hour});
			left = stride *= entries->subjects ? STRIDE_GROWTH : 1;
		}
		entries->stretches.items[entries->stretches.len - 1].first_hour = hour;
	}
}

/* The whole log, ever more at a time. */
static void plan_by_time(struct arena *arena, struct entries *entries)
{
	const struct filter *filter = &entries->filter;
	int64_t first = 0;
	int64_t last = 0;
	db_fetch_one(entries->db, SQL_FIRST_AND_LAST_TIME, DB_NO_ARGS, NULL, &first, &last);
	first = MAX(first, filter->after) / HOUR_MS;
	last = MIN(last, filter->before ? filter->before : TIME_MAX) / HOUR_MS;
	for (int64_t stride = 1; last >= first; last -= stride) {
		stride *= STRIDE_GROWTH;
		list_push(arena, &entries->stretches,
		          (struct entries_stretch){MAX(last - stride + 1, first), last});
	}
}

struct entries entries_begin(struct arena *arena, struct db *db, const struct filter *filter)
{
	struct entries entries = {db, *filter, .memory = filter_memory(arena, db, filter)};
	entries.subjects = filter->file ? filter_file_subjects(arena, db, filter) : NULL;
	if (filter_narrows_tallies(filter))
		plan_by_tallies(arena, &entries);
	else if (entries.subjects)
		plan_by_time(arena, &entries);
	else
		query(&entries, filter);
	return entries;
}

static bool next_stretch(struct entries *entries)
{
	if (!entries->stretches.len)
		return false;
	struct entries_stretch stretch = *entries->stretches.items++;
	entries->stretches.len--;
	struct filter filter = entries->filter;
	int64_t end = (stretch.last_hour + 1) * HOUR_MS;
	filter.after = MAX(filter.after, stretch.first_hour * HOUR_MS);
	if (!filter.before || filter.before >= end) {
		filter.before = end;
		filter.before_id = 0;
	}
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
