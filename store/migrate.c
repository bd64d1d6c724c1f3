#include "store/migrate.h"

#include "store/format.h"
#include "store/migrate.sql.h"

#include <inttypes.h>

/* Each leads to the format of its number. */
static const char *const steps[] = {[2] = SQL_TO_FORMAT_2, [3] = SQL_TO_FORMAT_3};
_Static_assert(COUNT(steps) == DATABASE_FORMAT + 1, "each format has its step");

int64_t migrate_format_of(struct db *db)
{
	return db_value(db, SQL_FORMAT, DB_NO_ARGS);
}

bool migrate_refuse(const struct db *db, int64_t format, struct error *err)
{
	return error_of(err, ERROR_NEWER,
	                "%s has the newer format %" PRId64
	                "; upgrade context-mode, and restart the agent",
	                db->path, format);
}

bool migrate_run(struct db *db, struct error *err)
{
	int64_t format;
	do {
		db_begin(db, DB_DURABLE);
		format = migrate_format_of(db);
		if (format < 1) {
			db_damaged(db, "the number of its format");
		} else if (format < DATABASE_FORMAT) {
			db_script(db, steps[++format]);
			db_script(db, arena_printf(db->arena, "PRAGMA user_version = %" PRId64,
			                           format));
		}
		if (!db_commit(db, err))
			return false;
	} while (format < DATABASE_FORMAT);
	return format == DATABASE_FORMAT || migrate_refuse(db, format, err);
}

bool migrate_copy(struct db *db, struct error *err)
{
	struct db file = *db;
	bool ok = db_open(file.arena, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_MEMORY, db, err);
	db->path = file.path;
	db->refusal = file.refusal;
	ok = ok && db_copy(&file, db, err) && migrate_run(db, err);
	db_close(&file);
	db_script(db, SQL_ONLY_READ);
	return ok && db_check(db, err);
}
