#include "store/tombstone.h"

#include "base/bytes.h"
#include "base/clock.h"
#include "base/file.h"
#include "store/marks.h"
#include "store/tombstone.sql.h"

/*
 * A purge drains first, so of what hooks write it can only miss what was on its way. The wall clock
 * may be set back after a purge, and the steady one starts again with the machine, so both must say
 * that a record is from this short time before it.
 */
#define ON_ITS_WAY MINUTE_MS
/* When the last purge was made, by the steady clock. */
#define MARK_PURGED "purged"

int64_t tombstone_key(struct text name)
{
	return (int64_t)hash_text(name, 0);
}

void tombstone_add(struct store *store, enum tombstone_kind kind, int64_t key, int64_t cutoff)
{
	db_run(&store->db, SQL_ADD_TOMBSTONE, DB_ARGS(db_int(kind), db_int(key), db_int(cutoff)));
}

int64_t tombstone_cutoff(struct store *store, enum tombstone_kind kind, int64_t key)
{
	return db_value(&store->db, SQL_CUTOFF, DB_ARGS(db_int(kind), db_int(key)));
}

int64_t tombstone_begin_purge(struct store *store)
{
	marks_set(&store->db, MARK_PURGED, clock_steady());
	return clock_now();
}

static bool is_shortly_before(int64_t moment, int64_t end)
{
	return moment <= end && (uint64_t)end - (uint64_t)moment < ON_ITS_WAY;
}

static bool covers(struct store *store, const struct record *record, enum tombstone_kind kind,
                   int64_t key)
{
	int64_t cutoff = tombstone_cutoff(store, kind, key);
	if (!cutoff || record->imported)
		return cutoff && record->time <= cutoff;
	return is_shortly_before(record->time, cutoff) &&
	       is_shortly_before(record->steady, marks_get(&store->db, MARK_PURGED));
}

void tombstone_apply(struct store *store, struct record *record)
{
	struct event *event = &record->event;
	struct item *item = &record->item;
	if (!db_value(&store->db, SQL_ANY_PURGE, DB_ARGS(db_int(TOMBSTONE_REF))))
		return;
	if (covers(store, record, TOMBSTONE_PROJECT, 0) ||
	    covers(store, record, TOMBSTONE_SESSION, tombstone_key(record->session)) ||
	    tombstone_cutoff(store, TOMBSTONE_REF, event->ref)) {
		event->ref = item->ref = record->usage.ref = 0;
		return;
	}
	if (tombstone_cutoff(store, TOMBSTONE_REF, item->ref ? item->ref : event->output) ||
	    (item->ref && (covers(store, record, TOMBSTONE_SOURCE, tombstone_key(item->source)) ||
	                   covers(store, record, TOMBSTONE_SOURCE, tombstone_key(item->path))))) {
		item->ref = 0;
		if (event->flags & EVENT_EXCERPT) {
			event->detail = (struct body){0};
			event->error_key = 0;
		}
	}
}

/* The file is a row of tombstones, each as its three numbers. */
enum {
	NUMBER_SIZE = 8,
	SAVED_SIZE = 3 * NUMBER_SIZE
};

static const char *saved_path(struct store *store)
{
	return arena_printf(&store->arena, "%s/tombstones/%s", store->project.root,
	                    store->project.key);
}

bool tombstone_save(struct store *store, struct error *err)
{
	struct buf saved = {.arena = &store->arena};
	struct row *row = db_query(&store->db, SQL_PURGES, DB_ARGS(db_int(TOMBSTONE_REF)));
	while (db_next(&store->db, row))
		for (int column = 0; column < SAVED_SIZE / NUMBER_SIZE;
		     column++, saved.len += NUMBER_SIZE)
			bytes_put(buf_reserve(&saved, NUMBER_SIZE), NUMBER_SIZE,
			          (uint64_t)row_int(row, column));
	/* Of a damaged database, those that can be read have to do. */
	if (!db_check(&store->db, err) && err->kind != ERROR_DAMAGED)
		return false;
	return saved.len == 0 ||
	       file_replace(saved_path(store), buf_text(&saved), FILE_SYNCED, err);
}

void tombstone_restore(struct store *store)
{
	struct error err;
	struct text saved = {0};
	if (!file_map(&store->arena, saved_path(store), &saved, &err) && err.kind != ERROR_MISSING)
		db_fail(&store->db, &err);
	for (; saved.len >= SAVED_SIZE; saved = text_from(saved, SAVED_SIZE))
		tombstone_add(
			store, (enum tombstone_kind)bytes_get(saved.data, NUMBER_SIZE),
			(int64_t)bytes_get(saved.data + NUMBER_SIZE, NUMBER_SIZE),
			(int64_t)bytes_get(saved.data + SAVED_SIZE - NUMBER_SIZE, NUMBER_SIZE));
}
