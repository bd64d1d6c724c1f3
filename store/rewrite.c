#include "store/rewrite.h"

#include "store/index/index.h"
#include "store/rewrite.sql.h"

#include <inttypes.h>

/* Runs the statements that a query gives. */
static void run_each(struct db *fresh, const char *query, const struct db_value *args)
{
	string_list statements = {0};
	struct row *row = db_query(fresh, query, args);
	for (const char *sql; db_fetch(fresh, row, fresh->arena, &sql);)
		list_push(fresh->arena, &statements, sql);
	list_each (sql, &statements)
		db_script(fresh, *sql);
}

static void copy_pragma(struct db *fresh, const char *name, const char *query)
{
	db_script(fresh, arena_printf(fresh->arena, "PRAGMA main.%s = %" PRId64, name,
	                              db_value(fresh, query, DB_NO_ARGS)));
}

/* The index goes first and alone: merging it takes three times its size for a moment. */
static void fill(struct db *fresh)
{
	copy_pragma(fresh, "user_version", SQL_USER_VERSION);
	run_each(fresh, SQL_COPY_TABLES, DB_ARGS(db_int(true)));
	db_script(fresh, SQL_DECLARE_INDEX);
	index_merge(fresh);
	db_script(fresh, SQL_DROP_UNMERGED);
	run_each(fresh, SQL_COPY_TABLES, DB_ARGS(db_int(false)));
	run_each(fresh, SQL_COPY_REST, DB_NO_ARGS);
}

bool rewrite_run(struct db *db, bool may_spill, struct error *err)
{
	struct arena arena = {0};
	struct db fresh;
	bool ok = db_open(&arena, may_spill ? "" : ":memory:", SQLITE_OPEN_READWRITE, &fresh, err);
	if (ok) {
		fresh.path = db->path;
		fresh.patience = db->patience;
		db_run(&fresh, SQL_ATTACH, DB_ARGS(db_string(db->path)));
		copy_pragma(&fresh, "page_size", SQL_PAGE_SIZE);
		db_script(&fresh, SQL_PREPARE);
		copy_pragma(&fresh, "application_id", SQL_APPLICATION_ID);
		ok = db_check(&fresh, err) && db_replace(db, &fresh, fill, err);
	}
	db_close(&fresh);
	arena_free(&arena);
	return ok;
}
