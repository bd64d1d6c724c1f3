#include "store/erase.h"

#include "base/clock.h"
#include "base/file.h"
#include "store/drain.h"
#include "store/erase.sql.h"
#include "store/index/index.h"
#include "store/marks.h"
#include "store/rewrite.h"
#include "store/room.h"
#include "store/root.h"

#include <sys/file.h>

/* Its value differs for each delete, so that one erasing does not clear a later one's mark. */
#define MARK_DUE "erasing"
/* Its value once only the WAL is left to empty. Those of deletes are odd. */
#define REWRITTEN 2
#define MARK_DEADLINE "erasing deadline"
/* When a wait last ended. */
#define MARK_RIPENED "erasing ripened"

/* Sweeps come each hour, so one comes between the end of this wait and that of the day. */
#define WAIT_MAX (DAY_MS - HOUR_MS)

void erase_schedule(struct store *store)
{
	marks_set(&store->db, MARK_DUE, (int64_t)(hash_random() | 1));
}

void erase_defer(struct store *store, int64_t now)
{
	struct db *db = &store->db;
	int64_t last = marks_get(db, MARK_RIPENED);
	/* A clock that has gone back by more than a day says nothing of how long ago that was. */
	int64_t deadline = last && last <= now + DAY_MS ? MIN(last + DAY_MS, now + WAIT_MAX) : now;
	if (!erase_deadline(db))
		marks_set(db, MARK_DEADLINE, deadline);
}

int64_t erase_deadline(struct db *db)
{
	return marks_get(db, MARK_DEADLINE);
}

bool erase_is_ripe(int64_t deadline, int64_t now)
{
	return deadline && (deadline <= now || deadline > now + DAY_MS);
}

bool erase_is_due(struct db *db)
{
	return marks_get(db, MARK_DUE) != 0;
}

static void empty_wal(struct db *db)
{
	/* SQLite waits for readers and writers here, but not for another checkpoint. */
	int64_t deadline = clock_steady() + db->patience;
	while (db_value(db, SQL_EMPTY_WAL, DB_NO_ARGS)) {
		if (clock_steady() > deadline) {
			struct error err;
			error_fill(&err, ERROR_BUSY, "another program is reading %s", db->path);
			db_fail(db, &err);
		}
		clock_sleep(STORE_PAUSE);
	}
}

/* Removes the other copies: databases that were set aside, and what killed programs left. */
static bool erase_files(const struct project *project, struct error *err)
{
	struct arena arena = {0};
	string_list set_aside = store_set_aside(&arena, project);
	bool ok = true;
	list_each (path, &set_aside)
		ok = ok && file_remove(*path, err);
	ok = ok && file_sync(project->folder, err) && project_finish_removals(project->root, err);
	root_tidy(project->root);
	arena_free(&arena);
	return ok;
}

static bool rewrite(struct store *store, struct error *err)
{
	struct db *db = &store->db;
	bool tight = room_is_short(&store->project);
	if (tight && !room_make(store, err))
		return false;
	db_begin(db, DB_WRITE);
	marks_set(db, MARK_DEADLINE, 0);
	index_prepare_merge(store);
	return db_commit(db, err) && (!tight || room_make(store, err)) &&
	       rewrite_run(db, !tight, err);
}

static bool erase(struct store *store, struct error *err)
{
	struct db *db = &store->db;
	int64_t mark = marks_get(&store->db, MARK_DUE);
	if (!mark)
		return db_check(db, err);
	/* Draining drops what was still on its way when the tombstone was set. */
	if (!erase_files(&store->project, err) || !drain_all(store, err) ||
	    (mark != REWRITTEN && !rewrite(store, err)))
		return false;
	/* A reader may hold the WAL for long, and each new try would otherwise rewrite again. */
	db_run(db, SQL_CHANGE_MARK,
	       DB_ARGS(db_text(TEXT(MARK_DUE)), db_int(mark), db_int(REWRITTEN)));
	empty_wal(db);
	db_run(db, SQL_CLEAR_MARK, DB_ARGS(db_text(TEXT(MARK_DUE)), db_int(REWRITTEN)));
	return db_check(db, err);
}

/* One erases at a time, or each that opened the database meanwhile would rewrite it again. */
static bool erase_alone(struct store *store, struct error *err)
{
	if (!erase_is_due(&store->db))
		return db_check(&store->db, err);
	struct arena arena = {0};
	const char *path = project_file(&arena, &store->project, "journal");
	int turn = file_make_folder(path, err) ? file_open(path, O_RDONLY, err) : -1;
	bool ok = turn >= 0 &&
	          (file_lock(turn, LOCK_EX, store->db.patience) ||
	           error_of(err, ERROR_BUSY, "another program is rewriting %s", store->db.path)) &&
	          erase(store, err);
	file_close(&turn);
	arena_free(&arena);
	return ok;
}

bool erase_if_due(struct store *store, struct error *err)
{
	/* Rewriting reads every page, so this is where damage shows. The mark outlasts a repair. */
	return erase_alone(store, err) ||
	       (err->kind == ERROR_DAMAGED && store_repair(store, err) && erase_alone(store, err));
}

bool erase_if_ripe(struct store *store, int64_t now, struct error *err)
{
	struct db *db = &store->db;
	if (erase_is_ripe(erase_deadline(db), now)) {
		db_begin(db, DB_WRITE);
		/* Another program may have been quicker. */
		if (erase_deadline(db)) {
			marks_set(db, MARK_DEADLINE, 0);
			marks_set(db, MARK_RIPENED, now);
			erase_schedule(store);
		}
		if (!db_commit(db, err))
			return false;
	}
	return erase_if_due(store, err);
}
