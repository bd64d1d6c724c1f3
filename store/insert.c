#include "store/insert.h"

#include "base/bytes.h"
#include "base/clock.h"
#include "store/insert.sql.h"
#include "store/scrub.h"
#include "store/texts.h"
#include "store/tombstone.h"

/*
 * Refs and hashes land all over their indexes, so a commit writes most of those pages however few
 * rows it has. While nobody waits, a turn is therefore extended, up to this many milliseconds.
 */
#define TURN_ALONE 3000
#define TURN_EXTENSION 10

static int64_t session_of(struct db *db, const struct record *record)
{
	if (record->session.len == 0)
		return 0;
	bool captured = record->event.ref && !record->imported;
	int64_t id;
	bool marked;
	if (!db_fetch_one(db, SQL_FIND_SESSION,
	                  DB_ARGS(db_text(record->session), db_text(record->host)), NULL, &id,
	                  &marked))
		return db_insert(db, SQL_ADD_SESSION,
		                 DB_ARGS(db_text(record->session), db_text(record->host),
		                         db_text(record->worktree), db_int(captured)));
	if (captured && !marked)
		db_run(db, SQL_MARK_CAPTURED, DB_ARGS(db_int(id)));
	return id;
}

static int64_t add_text(struct store *store, const struct record *record, const struct body *body)
{
	int64_t id = texts_add(store, body);
	if (record->unscrubbed)
		scrub_enqueue(&store->db, id);
	return id;
}

static void add_event(struct store *store, const struct record *record, int64_t session)
{
	const struct event *event = &record->event;
	int64_t subject = add_text(store, record, &event->subject);
	int64_t detail = add_text(store, record, &event->detail);
	db_run(&store->db, SQL_ADD_EVENT,
	       DB_ARGS(db_int(event->ref), db_id(session), db_int(record->time),
	               db_int(event->kind), db_int(event->flags), db_int(event->exit_code),
	               db_text(event->tool), db_id(subject), db_id(detail), db_id(event->output),
	               db_id(event->error_key), db_int(event->offered), db_int(event->sent),
	               db_int(event->said), db_int(event->loaded)));
}

static void add_item(struct store *store, const struct record *record, int64_t session)
{
	const struct item *item = &record->item;
	int64_t text = add_text(store, record, &item->body);
	if (item->body.size && !text)
		return;
	if (item->kind != ITEM_OUTPUT)
		db_run(&store->db, SQL_REMOVE_REPLACED,
		       DB_ARGS(db_text(item->source), db_text(item->path)));
	db_run(&store->db, SQL_ADD_ITEM,
	       DB_ARGS(db_int(item->ref), db_id(session), db_text(record->worktree),
	               db_int(record->time), db_int(item->used ? item->used : record->time),
	               db_int(item->kind), db_text(item->source), db_text(item->path),
	               db_int(item->version), db_id(text), db_int(item->imported)));
}

static void add_usage(struct db *db, const struct record *record)
{
	const struct usage *usage = &record->usage;
	if (usage->what.len || usage->gauge.len) {
		int64_t session = session_of(db, record);
		db_run(db, SQL_ADD_USAGE,
		       DB_ARGS(db_int(usage->ref), db_id(session), db_int(record->time),
		               db_text(usage->what), db_int(usage->sent), db_id(usage->read_back),
		               db_text(usage->gauge)));
	}
	if (usage->read_back)
		db_run(db, SQL_MARK_READ, DB_ARGS(db_int(usage->read_back), db_int(record->time)));
	for (size_t at = 0; at + 8 <= usage->hits.len; at += 8)
		db_run(db, SQL_MARK_READ,
		       DB_ARGS(db_int(bytes_get(usage->hits.data + at, 8)), db_int(record->time)));
}

/* An item from the past must not replace the one that has since taken its place. */
static bool is_outdated(struct db *db, const struct record *record)
{
	const struct item *item = &record->item;
	return record->imported && item->kind != ITEM_OUTPUT &&
	       db_value(db, SQL_HAS_NEWER_ITEM,
	                DB_ARGS(db_text(item->source), db_text(item->path), db_int(record->time)));
}

bool insert_record(struct store *store, const struct record *record)
{
	struct db *db = &store->db;
	struct record kept = *record;
	tombstone_apply(store, &kept);
	/* An event that is known has had its output, though that may have expired since. */
	if (kept.event.ref && db_value(db, SQL_HAS_EVENT, DB_ARGS(db_int(kept.event.ref))))
		return false;
	if (kept.item.ref &&
	    (db_value(db, SQL_HAS_ITEM, DB_ARGS(db_int(kept.item.ref))) || is_outdated(db, &kept)))
		kept.item.ref = 0;

	int64_t session = kept.event.ref || kept.item.ref ? session_of(db, &kept) : 0;
	if (kept.event.ref)
		add_event(store, &kept, session);
	if (kept.item.ref)
		add_item(store, &kept, session);
	if (kept.usage.ref)
		add_usage(db, &kept);
	return kept.event.ref || kept.item.ref;
}

void insert_mark_captured(struct store *store, struct text host, struct text session)
{
	int64_t id =
		db_value(&store->db, SQL_FIND_SESSION, DB_ARGS(db_text(session), db_text(host)));
	db_run(&store->db, SQL_MARK_CAPTURED, DB_ARGS(db_int(id)));
}

bool insert_pass_turn(struct store *store, enum db_transaction kind, int64_t *turn_end,
                      struct error *err)
{
	struct db *db = &store->db;
	int64_t now = clock_steady();
	if (!db->failed && now >= *turn_end && now < db->began + TURN_ALONE && !db_is_awaited(db))
		*turn_end = now + TURN_EXTENSION;
	if (!db->failed && now < *turn_end)
		return true;
	bool ok = insert_commit(store, err);
	clock_sleep(STORE_PAUSE);
	db_begin(db, kind);
	*turn_end = clock_steady() + STORE_TURN;
	return ok;
}

void insert_expect_many(struct store *store)
{
	db_script(&store->db, SQL_WRITE_IN_BULK);
}

bool insert_commit(struct store *store, struct error *err)
{
	texts_collect(store);
	return db_commit(&store->db, err);
}
