/*
 * The calls into SQLite, in the order of their use: noting a failure, opening, preparing and
 * binding a statement, reading its rows, and ending the transaction.
 */
#include "store/db.h"

#include "base/clock.h"
#include "base/file.h"
#include "store/constants.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/file.h>

static void note_failure(struct db *db)
{
	int code = sqlite3_errcode(db->sqlite) & 0xff;
	int system = sqlite3_system_errno(db->sqlite);
	bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
	bool io = (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && system;
	db->disk_failed = io || code == SQLITE_FULL;
	if (code == SQLITE_NOMEM)
		error_fatal("out of memory");
	if (code == SQLITE_READONLY && db->refusal)
		db_fail(db, db->refusal);
	const char *cause = io ? strerror(system) : sqlite3_errmsg(db->sqlite);
	/* SQLite tries to read a file that it could not create, and tells only why that failed. */
	if (code == SQLITE_CANTOPEN && system == ENOENT)
		cause = "no file can be created beside it; is the disk full or read-only?";
	struct error err;
	error_fill(&err,
	           damaged               ? ERROR_DAMAGED
	           : code == SQLITE_BUSY ? ERROR_BUSY
	                                 : ERROR_FAILED,
	           "cannot use %s: %s", db->path, cause);
	db_fail(db, &err);
}

void db_fail(struct db *db, const struct error *err)
{
	if (!db->failed)
		db->failure = *err;
	db->failed = true;
}

void db_damaged(struct db *db, const char *what)
{
	struct error err;
	error_fill(&err, ERROR_DAMAGED, "cannot use %s: %s is damaged", db->path, what);
	db_fail(db, &err);
}

/* Who waits for the database shares a lock on its WAL, the one file that SQLite does not lock. */
static int open_wal(struct db *db)
{
	struct error ignored;
	const char *name = sqlite3_db_filename(db->sqlite, "main");
	return *name ? file_open(sqlite3_filename_wal(name), O_RDONLY | O_NOFOLLOW, &ignored) : -1;
}

/* SQLite's own handler backs off to 100 ms, and would miss the pauses that long writers leave. */
static int wait_for_lock(void *context, int tries)
{
	struct db *db = context;
	int wal = open_wal(db);
	if (wal >= 0)
		file_lock(wal, LOCK_SH, 0);
	clock_sleep(1);
	file_close(&wal);
	return tries < db->patience;
}

bool db_is_awaited(struct db *db)
{
	int wal = open_wal(db);
	bool awaited = wal < 0 || !file_lock(wal, LOCK_EX, 0);
	file_close(&wal);
	return awaited;
}

/*
 * Counting memory takes a lock at each allocation, and nothing of ours asks for the count. Once the
 * pages that one statement may have to undo have gone to a file, those of all later ones follow.
 * SQLite writes that many bytes in one call, and takes 128 KB or more for a full disk.
 */
static void configure(void)
{
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	sqlite3_config(SQLITE_CONFIG_STMTJRNL_SPILL, 127 << 10);
}

bool db_open(struct arena *arena, const char *path, int flags, struct db *db, struct error *err)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, configure);
	*db = (struct db){.arena = arena, .path = path, .patience = DB_PATIENCE};
	if (sqlite3_open_v2(path, &db->sqlite, flags | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK)
		sqlite3_busy_handler(db->sqlite, wait_for_lock, db);
	else
		note_failure(db);
	return db_check(db, err);
}

static const char *uri_of(struct arena *arena, const char *path, const char *parameters)
{
	struct buf uri = {.arena = arena};
	buf_add_string(&uri, "file:");
	for (; *path; path++)
		if (strchr("%?#", *path))
			buf_printf(&uri, "%%%02x", *path);
		else
			buf_add_char(&uri, *path);
	buf_printf(&uri, "?%s", parameters);
	return buf_string(&uri);
}

bool db_open_to_read(struct arena *arena, const char *path, const char *parameters, struct db *db,
                     struct error *err)
{
	bool ok = db_open(arena, uri_of(arena, path, parameters),
	                  SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, db, err);
	db->path = path;
	return ok;
}

void db_close(struct db *db)
{
	list_each (statement, &db->statements)
		sqlite3_finalize(statement->prepared);
	sqlite3_close(db->sqlite);
	db->statements.len = 0;
	db->sqlite = NULL;
}

bool db_copy(struct db *from, struct db *to, struct error *err)
{
	sqlite3_backup *backup = sqlite3_backup_init(to->sqlite, "main", from->sqlite, "main");
	if (backup)
		sqlite3_backup_step(backup, -1);
	if (!backup || sqlite3_backup_finish(backup) != SQLITE_OK)
		note_failure(to);
	return db_check(to, err);
}

bool db_replace(struct db *db, struct db *fresh, void (*fill)(struct db *fresh), struct error *err)
{
	sqlite3_backup *backup = sqlite3_backup_init(db->sqlite, "main", fresh->sqlite, "main");
	/* A step of no pages takes the lock, and finishing before the last one rolls back. */
	if (backup && sqlite3_backup_step(backup, 0) == SQLITE_OK) {
		fill(fresh);
		if (!fresh->failed)
			sqlite3_backup_step(backup, -1);
	}
	if (!backup || sqlite3_backup_finish(backup) != SQLITE_OK)
		note_failure(db);
	return db_check(db, err) && db_check(fresh, err);
}

static sqlite3_stmt *prepare(struct db *db, const char *sql)
{
	list_each (statement, &db->statements)
		if (statement->sql == sql)
			return statement->prepared;
	sqlite3_stmt *prepared = NULL;
	if (sqlite3_prepare_v3(db->sqlite, constants_expand(db->arena, sql), -1,
	                       SQLITE_PREPARE_PERSISTENT, &prepared, NULL) == SQLITE_OK)
		list_push(db->arena, &db->statements, (struct db_statement){sql, prepared});
	return prepared;
}

static int bind(sqlite3_stmt *prepared, int index, const struct db_value *value)
{
	const char *data = value->text.len ? value->text.data : "";
	switch (value->type) {
	case SQLITE_INTEGER:
		return sqlite3_bind_int64(prepared, index, value->number);
	case SQLITE_TEXT:
		return sqlite3_bind_text64(prepared, index, data, value->text.len, SQLITE_STATIC,
		                           SQLITE_UTF8);
	case SQLITE_BLOB:
		return sqlite3_bind_blob64(prepared, index, data, value->text.len, SQLITE_STATIC);
	default:
		return sqlite3_bind_null(prepared, index);
	}
}

struct row *db_query(struct db *db, const char *sql, const struct db_value *args)
{
	if (db->failed)
		return NULL;
	sqlite3_stmt *prepared = prepare(db, sql);
	bool ok = prepared != NULL;
	if (ok)
		sqlite3_reset(prepared);
	for (int i = 0; ok && args && args[i].type; i++)
		ok = bind(prepared, i + 1, &args[i]) == SQLITE_OK;
	if (!ok)
		note_failure(db);
	return (struct row *)prepared;
}

static bool db_next(struct db *db, struct row *row)
{
	int status = db->failed ? SQLITE_DONE : sqlite3_step((sqlite3_stmt *)row);
	if (status == SQLITE_ROW)
		return true;
	if (status != SQLITE_DONE)
		note_failure(db);
	db_done(row);
	return false;
}

void db_done(struct row *row)
{
	sqlite3_reset((sqlite3_stmt *)row);
}

static int64_t row_int(struct row *row, int column)
{
	return sqlite3_column_int64((sqlite3_stmt *)row, column);
}

static struct text row_text(struct row *row, int column)
{
	sqlite3_stmt *prepared = (sqlite3_stmt *)row;
	const char *data = sqlite3_column_blob(prepared, column);
	if (!data && sqlite3_errcode(sqlite3_db_handle(prepared)) == SQLITE_NOMEM)
		error_fatal("out of memory");
	return (struct text){data, (size_t)sqlite3_column_bytes(prepared, column)};
}

/* A copy, or NULL for NULL. */
static const char *row_string(struct arena *arena, struct row *row, int column)
{
	if (sqlite3_column_type((sqlite3_stmt *)row, column) == SQLITE_NULL)
		return NULL;
	return arena_string(arena, row_text(row, column));
}

static void read_column(struct row *row, int at, struct arena *arena,
                        const struct db_column *column)
{
	switch (column->type) {
	case COLUMN_INT:
		*(int64_t *)column->variable = row_int(row, at);
		break;
	case COLUMN_BOOL:
		*(bool *)column->variable = row_int(row, at);
		break;
	case COLUMN_ENUM:
		*(unsigned *)column->variable = (unsigned)row_int(row, at);
		break;
	case COLUMN_TEXT:
		*(struct text *)column->variable =
			arena ? arena_text(arena, row_text(row, at)) : row_text(row, at);
		break;
	case COLUMN_STRING:
		*(const char **)column->variable = row_string(arena, row, at);
		break;
	}
}

bool db_fetch_into(struct db *db, struct row *row, struct arena *arena,
                   const struct db_column *columns)
{
	if (!db_next(db, row))
		return false;
	int count = 0;
	for (; columns[count].variable; count++)
		read_column(row, count, arena, &columns[count]);
	if (count != sqlite3_column_count((sqlite3_stmt *)row))
		error_fatal("a query and its reader differ in their columns");
	return true;
}

bool db_fetch_first(struct db *db, struct row *row, struct arena *arena,
                    const struct db_column *columns)
{
	bool found = db_fetch_into(db, row, arena, columns);
	if (found) /* a second reset would clear the code of an error */
		db_done(row);
	return found;
}

int64_t db_run(struct db *db, const char *sql, const struct db_value *args)
{
	struct row *row = db_query(db, sql, args);
	while (db_next(db, row))
		continue;
	return db->failed ? 0 : sqlite3_changes64(db->sqlite);
}

int64_t db_insert(struct db *db, const char *sql, const struct db_value *args)
{
	return db_run(db, sql, args) ? sqlite3_last_insert_rowid(db->sqlite) : 0;
}

int64_t db_value(struct db *db, const char *sql, const struct db_value *args)
{
	struct row *row = db_query(db, sql, args);
	int64_t value = db_next(db, row) ? row_int(row, 0) : 0;
	db_done(row);
	return value;
}

void db_script(struct db *db, const char *sql)
{
	struct arena arena = {0};
	if (!db->failed &&
	    sqlite3_exec(db->sqlite, constants_expand(&arena, sql), NULL, NULL, NULL) != SQLITE_OK)
		note_failure(db);
	arena_free(&arena);
}

void db_begin(struct db *db, enum db_transaction kind)
{
	static const char *const beginnings[] = {
		[DB_READ] = "BEGIN",
		[DB_WRITE] = "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
		[DB_DURABLE] = "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
	};
	db_script(db, beginnings[kind]);
	db->began = clock_steady();
	/* What went into a file that a repair has set aside would be lost. */
	int moved = 0;
	if (kind != DB_READ && !db->failed)
		sqlite3_file_control(db->sqlite, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
	if (moved) {
		struct error err;
		error_fill(&err, ERROR_BUSY, "%s has just been replaced; try again", db->path);
		db_fail(db, &err);
	}
}

static void end_queries(struct db *db)
{
	list_each (statement, &db->statements)
		sqlite3_reset(statement->prepared);
}

bool db_commit(struct db *db, struct error *err)
{
	end_queries(db);
	db_script(db, "COMMIT");
	return db_check(db, err);
}

bool db_check(struct db *db, struct error *err)
{
	end_queries(db);
	if (!db->failed)
		return true;
	*err = db->failure;
	db->failed = false;
	if (db->sqlite && !sqlite3_get_autocommit(db->sqlite))
		sqlite3_exec(db->sqlite, "ROLLBACK", NULL, NULL, NULL);
	return false;
}
