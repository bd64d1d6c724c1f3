/*
 * Opening takes the project's lock, connects, and sees that the file is ours and of this format.
 * A look ends there. An opener that may make a database goes on to create or recover one, alone in
 * its folder, and finishes any erasing. store_open() picks between the two by the policy, and
 * drains.
 */
#include "store/store.h"

#include "base/clock.h"
#include "base/file.h"
#include "store/drain.h"
#include "store/erase.h"
#include "store/forks.h"
#include "store/format.h"
#include "store/journal.h"
#include "store/migrate.h"
#include "store/recovery/recovery.h"
#include "store/schema.sql.h"
#include "store/scrub.h"
#include "store/store.sql.h"
#include "store/tombstone.h"

#include <stdlib.h>
#include <sys/file.h>

#define APPLICATION_ID 0x43744d64 /* "CtMd" */
/* A higher number comes from damage, not from a later release. */
#define FORMAT_BELIEVABLE 255

/* The largest database that is rewritten in a moment, while its opener waits. */
#define QUICK_ERASE_MAX ((off_t)8 << 20)
/* Rows. So many leave a WAL that takes milliseconds to empty. */
#define MANY_CHANGES 1000
/* Of SQLite's, between looks at the clock. */
#define CHECK_STEPS 20000

bool store_create_schema(struct store *store, struct error *err)
{
	struct db *db = &store->db;
	db_begin(db, DB_WRITE);
	db_script(db, (const char *)SCHEMA_SQL);
	tombstone_restore(store);
	db_script(db, arena_printf(&store->arena,
	                           "PRAGMA application_id = %d; PRAGMA user_version = %d",
	                           APPLICATION_ID, DATABASE_FORMAT));
	return db_commit(db, err);
}

/* Opens the file as one that never changes, for which SQLite needs no other beside it. */
static bool open_frozen(struct store *store, const char *path, struct error *err)
{
	bool ok = db_open_to_read(&store->arena, path, "immutable=1", &store->db, err);
	store->db.refusal = &store->refusal;
	return ok;
}

/* Fails unless the database is ours, and of a format that we can read. */
static bool identify(struct db *db, int64_t *format, struct error *err)
{
	int64_t application = 0;
	bool empty = false;
	bool has_our_tables = false;
	*format = 0;
	bool found = db_fetch_one(db, SQL_IDENTITY, DB_NO_ARGS, NULL, &application, format, &empty,
	                          &has_our_tables);
	/* The query is sound, so it is the file that SQLite finds fault with. */
	bool refused = !found && sqlite3_errcode(db->sqlite) == SQLITE_ERROR;
	bool ours = application == APPLICATION_ID;
	db_script(db, SQL_SETTLE);
	if (!db_check(db, err) && !refused)
		return false;
	if (empty)
		return error_of(err, ERROR_DAMAGED, "%s has been emptied", db->path);
	if (refused || (ours ? *format > FORMAT_BELIEVABLE : has_our_tables))
		return error_of(err, ERROR_DAMAGED, "the header of %s is damaged", db->path);
	if (!ours)
		return error_set(err, "%s is another program's database; move it away", db->path);
	return *format <= DATABASE_FORMAT || migrate_refuse(db, *format, err);
}

/* ERROR_MISSING if the file is absent. */
static bool connect_as(struct store *store, bool frozen, struct error *err)
{
	struct db *db = &store->db;
	const char *path = project_file(&store->arena, &store->project, DATABASE);
	db_close(db);
	store->searcher = NULL;
	if (lstat(path, &store->file) != 0)
		return error_errno(err, "cannot use %s", path);
	if (!S_ISREG(store->file.st_mode))
		return error_set(err, "cannot use %s: it is not a regular file", path);
	/* SQLite would take it for a new one, and delete its WAL. */
	if (store->file.st_size == 0)
		return error_of(err, ERROR_DAMAGED, "%s has been emptied", path);
	if (frozen ? !open_frozen(store, path, err)
	           : !db_open(&store->arena, path, SQLITE_OPEN_READWRITE, db, err))
		return false;
	if (store->looking)
		db->patience = STORE_TURN;

	int64_t format;
	if (identify(db, &format, err)) {
		bool ok =
			format == DATABASE_FORMAT || (frozen ? migrate_copy : migrate_run)(db, err);
		if (ok)
			forks_prepare(db);
		return ok;
	}
	sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	return false;
}

static bool connect(struct store *store, struct error *err)
{
	return connect_as(store, false, err);
}

/* After `err`. Even a reader needs a new file, which a full or read-only disk cannot give. */
static bool connect_frozen(struct store *store, const struct error *err)
{
	struct error ignored;
	struct stat wal;
	const char *path = project_file(&store->arena, &store->project, DATABASE "-wal");
	store->refusal = *err;
	db_close(&store->db);
	return err->kind == ERROR_FAILED && (lstat(path, &wal) != 0 || wal.st_size == 0) &&
	       !recovery_is_pending(store) && connect_as(store, true, &ignored);
}

/* `suspect` is the inode of a file in which damage was found, or 0. */
static bool establish_alone(struct store *store, ino_t suspect, struct error *err)
{
	if (!recovery_is_pending(store)) {
		bool opens = connect(store, err);
		if (opens && store->file.st_ino != suspect)
			return true;
		bool damaged = opens || err->kind == ERROR_DAMAGED;
		if (damaged ? !recovery_begin(store, err) : err->kind != ERROR_MISSING)
			return false;
	}
	return recovery_build(store, err) && connect(store, err);
}

/* Whoever creates or replaces the database holds this lock alone. Gives a descriptor, or -1. */
static int lock_folder(struct store *store, int operation, int64_t patience, struct error *err)
{
	int lock = file_open(store->project.folder, O_RDONLY, err);
	if (lock >= 0 && !file_lock(lock, operation, patience)) {
		error_fill(err, ERROR_BUSY, "another program is building the database in %s",
		           store->project.folder);
		file_close(&lock);
	}
	return lock;
}

/* Creates or replaces the database, unless another process has done so meanwhile. */
static bool establish(struct store *store, ino_t suspect, struct error *err)
{
	int lock = lock_folder(store, LOCK_EX, MINUTE_MS, err);
	bool ok = lock >= 0 && establish_alone(store, suspect, err);
	file_close(&lock);
	return ok;
}

static bool open_for_use(struct store *store, struct error *err)
{
	bool ready = connect(store, err);
	if (!ready && err->kind != ERROR_MISSING && err->kind != ERROR_DAMAGED &&
	    err->kind != ERROR_BUSY)
		return false;
	return (ready && !recovery_is_pending(store)) || establish(store, 0, err);
}

/* Says ERROR_BUSY while another program builds the database, so that no hook goes on to wait. */
static bool open_to_look(struct store *store, struct error *err)
{
	bool ready = connect(store, err);
	if (ready ? !recovery_is_pending(store)
	          : err->kind != ERROR_MISSING && err->kind != ERROR_DAMAGED)
		return ready;
	int lock = lock_folder(store, LOCK_SH, STORE_TURN, err);
	ready = lock >= 0 && (recovery_is_pending(store)
	                              ? error_of(err, ERROR_DAMAGED,
	                                         "the repair of the database in %s was cut short",
	                                         store->project.folder)
	                              : connect(store, err));
	file_close(&lock);
	return ready;
}

/*
 * A hook may be the opener, so this never takes long. What fails stays due, and the store is no
 * less usable, unless a repair on the way has left it closed.
 */
static bool finish_erasing(struct store *store, bool held, struct error *err)
{
	if (held || store->file.st_size <= QUICK_ERASE_MAX) {
		store->db.patience = STORE_TURN;
		erase_if_due(store, err);
		store->db.patience = DB_PATIENCE;
	}
	int64_t deadline = held ? 0 : erase_deadline(&store->db);
	if (!held && (erase_is_due(&store->db) || scrub_is_due(&store->db) ||
	              (deadline && deadline <= clock_now())))
		journal_drain_later(&store->project);
	db_check(&store->db, err);
	return store->db.sqlite != NULL;
}

static struct store *new_store(const struct project *project)
{
	struct store *store = calloc(1, sizeof(*store));
	if (!store)
		error_fatal("out of memory");
	store->project = *project;
	store->lock = -1;
	return store;
}

static struct store *open_once(const struct project *project, bool looking, bool held,
                               struct error *err)
{
	struct store *store = new_store(project);
	store->looking = looking;

	bool ok = looking || held || project_is_stored(project) || project_touch(project, err);
	if (ok && !held)
		ok = (store->lock = project_lock(project, LOCK_SH, looking ? STORE_TURN : MINUTE_MS,
		                                 err)) >= 0;
	ok = ok &&
	     ((looking ? open_to_look : open_for_use)(store, err) || connect_frozen(store, err));
	if (ok && (looking || store->db.refusal || finish_erasing(store, held, err)))
		return store;
	store_close(store);
	return NULL;
}

/* What a deleted or half-recovered database leaves behind counts too. */
static bool has_had_database(const struct project *project)
{
	struct arena arena = {0};
	struct error ignored;
	string_list names;
	bool found = !file_list(&arena, project->folder, &names, &ignored);
	list_each (name, &names)
		found |= text_contains(text_of(*name), ".db");
	arena_free(&arena);
	return found;
}

/* A look never waits long, so it comes first. */
static struct store *open_in_time(const struct project *project, struct store_policy policy,
                                  struct error *err)
{
	if (policy.makes == STORE_MAKE_FIRST && !project_is_stored(project)) {
		error_fill(err, ERROR_MISSING, "nothing is stored for %s", project->path);
		return NULL;
	}
	if (policy.makes == STORE_MAKE_FIRST && !has_had_database(project))
		store_close(open_once(project, false, policy.held, err));
	int64_t deadline = clock_steady() + policy.wait;
	struct store *store;
	while (!(store = open_once(project, true, policy.held, err)) && err->kind == ERROR_BUSY &&
	       clock_steady() < deadline)
		clock_sleep(STORE_PAUSE);
	if (store || err->kind == ERROR_BUSY)
		return store;
	bool makes = policy.makes == STORE_MAKE_ANY ||
	             (policy.makes == STORE_MAKE_MISSING && err->kind == ERROR_MISSING);
	return makes ? open_once(project, false, policy.held, err) : NULL;
}

struct store *store_open(const struct project *project, struct store_policy policy,
                         struct error *err)
{
	struct store *store = policy.wait == STORE_WAIT_OUT
	                              ? open_once(project, false, policy.held, err)
	                              : open_in_time(project, policy, err);
	if (!store)
		return NULL;
	store->db.patience = policy.patience;
	if (policy.drains == STORE_DRAIN_NOTHING || drain_lane(store, JOURNAL_EVENTS, err))
		return store;
	store->behind = arena_string(&store->arena, text_of(err->message));
	if (policy.drains == STORE_DRAIN_TRY)
		return store;
	store_close(store);
	return NULL;
}

struct store *store_open_blank(const struct project *project, struct error *err)
{
	struct store *store = new_store(project);
	store->in_memory = true;
	bool ok = db_open(&store->arena, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_MEMORY, &store->db,
	                  err);
	if (ok) {
		forks_prepare(&store->db);
		db_script(&store->db, (const char *)SCHEMA_SQL);
	}
	if (ok && db_check(&store->db, err))
		return store;
	store_close(store);
	return NULL;
}

static bool leaves_long_wal(struct store *store)
{
	int untouchable = 1;
	if (store->db.sqlite && sqlite3_total_changes64(store->db.sqlite) > MANY_CHANGES &&
	    store_is_current(store))
		sqlite3_db_config(store->db.sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, -1,
		                  &untouchable);
	return !untouchable;
}

void store_close(struct store *store)
{
	if (!store)
		return;
	if (leaves_long_wal(store))
		db_script(&store->db, SQL_COPY_WAL);
	db_close(&store->db);
	file_close(&store->lock);
	arena_free(&store->arena);
	free(store);
}

bool store_is_current(struct store *store)
{
	struct stat now;
	if (!store->db.sqlite || store->db.refusal || lstat(store->db.path, &now) != 0 ||
	    now.st_ino != store->file.st_ino)
		return false;
	/* Cached pages would hide the damage, and closing would write the WAL into the stump. */
	if (now.st_size < store->file.st_size) {
		sqlite3_db_config(store->db.sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
		return false;
	}
	store->file = now;
	struct error ignored;
	bool ours = migrate_format_of(&store->db) == DATABASE_FORMAT;
	return db_check(&store->db, &ignored) && ours;
}

static int is_overdue(void *deadline)
{
	return clock_steady() > *(int64_t *)deadline;
}

bool store_check(struct store *store, int64_t patience, bool *done, struct error *err)
{
	struct db *db = &store->db;
	int64_t deadline = clock_steady() + patience;
	struct text verdict;
	sqlite3_progress_handler(db->sqlite, CHECK_STEPS, is_overdue, &deadline);
	if (db_fetch_one(db, SQL_INTEGRITY, DB_NO_ARGS, &store->arena, &verdict) &&
	    !text_is(verdict, "ok"))
		db_damaged(db, "a page");
	sqlite3_progress_handler(db->sqlite, 0, NULL, NULL);
	*done = db_check(db, err);
	return *done || (err->kind != ERROR_DAMAGED && is_overdue(&deadline));
}

bool store_repair(struct store *store, struct error *err)
{
	if (store->db.sqlite)
		sqlite3_db_config(store->db.sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	return establish(store, store->file.st_ino, err);
}
