#include "store/writes.h"

#include "base/clock.h"
#include "base/hash.h"
#include "store/insert.h"
#include "store/texts.h"
#include "store/writes.sql.h"

static int64_t key_of(struct text name)
{
	return (int64_t)(hash_text(name, 0) & INT32_MAX);
}

static bool read_next(struct db *db, writes_reader *reader)
{
	int64_t subject;
	bool is_edit;
	if (!db_fetch_one(db, SQL_UNREAD, DB_NO_ARGS, NULL, &subject, &is_edit))
		return false;
	struct arena arena = {0};
	text_list names = reader(&arena, texts_head(&arena, db, subject, BODY_MAX), is_edit);
	list_each (name, &names)
		db_run(db, SQL_ADD_WRITE, DB_ARGS(db_int(subject), db_int(key_of(*name))));
	db_run(db, SQL_MARK_READ, DB_ARGS(db_int(subject)));
	arena_free(&arena);
	return true;
}

bool writes_update(struct store *store, writes_reader *reader, struct error *err)
{
	struct db *db = &store->db;
	if (!db_value(db, SQL_UNREAD, DB_NO_ARGS))
		return db_check(db, err);
	int64_t turn_end = clock_steady() + STORE_TURN;
	bool ok = true;
	db_begin(db, DB_WRITE);
	while (ok && read_next(db, reader))
		ok = insert_pass_turn(store, DB_WRITE, &turn_end, err);
	struct error later;
	return db_commit(db, ok ? err : &later) && ok;
}

int64_t writes_since(struct db *db, struct text name, int64_t edits)
{
	return db_value(db, SQL_TIME_OF_EDIT, DB_ARGS(db_int(key_of(name)), db_int(edits)));
}

struct row *writes_query(struct db *db, struct text name, int64_t since)
{
	return db_query(db, SQL_WRITERS, DB_ARGS(db_int(key_of(name)), db_int(since)));
}

bool writes_next(struct arena *arena, struct db *db, struct row *row, struct file_writer *writer)
{
	struct event_row *event = &writer->event;
	return db_fetch(db, row, arena, &event->id, &event->ref, &event->session, &event->time,
	                &event->kind, &event->flags, &event->exit_code, &event->subject,
	                &event->detail, &writer->worktree);
}

struct row *writes_query_before(struct db *db, const struct event_row *event, enum event_kind kind,
                                int64_t most)
{
	return db_query(
		db, SQL_BEFORE,
		DB_ARGS(db_int(event->session), db_int(kind), db_int(event->id), db_int(most)));
}
