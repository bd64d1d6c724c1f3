#include "ingest/import/database.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "ingest/import/database.sql.h"

#include <string.h>

/* A commit takes far less. Whoever holds the lock for longer is not about to let go. */
#define PATIENCE 500
/* The bytes that SQLite's locks lie on. */
#define LOCKS_START 0x40000000
#define LOCKS_SIZE 512

bool database_is_at(int fd)
{
	static const char magic[] = "SQLite format 3";
	char start[sizeof(magic)];
	return file_read_at(fd, 0, start, sizeof(start)) &&
	       memcmp(start, magic, sizeof(magic)) == 0;
}

static bool await_unlocked(const char *path, struct error *err)
{
	int fd = file_open(path, O_RDONLY, err);
	bool locked = fd >= 0;
	for (int64_t deadline = clock_steady() + PATIENCE; locked && clock_steady() < deadline;) {
		struct flock lock = {
			.l_type = F_RDLCK, .l_start = LOCKS_START, .l_len = LOCKS_SIZE};
		locked = fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
		if (locked)
			clock_sleep(5);
	}
	bool ok = fd >= 0 && (!locked || error_of(err, ERROR_BUSY, "it is locked"));
	file_close(&fd);
	return ok;
}

/*
 * Even a read-only connection creates the WAL and its index if they are missing, and writes to the
 * index. Each of these three ways avoids that, for one state of the files.
 */
bool database_open(struct arena *arena, const char *path, struct db *db, struct error *err)
{
	*db = (struct db){0};
	path = path_real(arena, NULL, path);
	if (!await_unlocked(path, err))
		return false;
	bool has_wal = file_exists(arena_printf(arena, "%s-wal", path));
	bool has_index = file_exists(arena_printf(arena, "%s-shm", path));
	const char *way = !has_wal ? "immutable=1" : has_index ? "readonly_shm=1" : "vfs=unix-none";
	if (!db_open_to_read(arena, path, way, db, err))
		return false;
	db->path = "the database";
	db->patience = PATIENCE;
	sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	if (has_wal && !has_index)
		db_script(db, SQL_WITHOUT_SHARED_MEMORY);
	db_script(db, SQL_BEGIN_READING);
	return !db->failed || db_check(db, err);
}

bool database_has_tables(struct db *db, const char *const *tables)
{
	for (; *tables; tables++)
		if (!db_value(db, SQL_HAS_TABLE, DB_ARGS(db_text(text_of(*tables)))))
			return false;
	return true;
}
