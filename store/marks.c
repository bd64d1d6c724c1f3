#include "store/marks.h"

#include "store/marks.sql.h"

int64_t marks_get(struct db *db, const char *name)
{
	return db_value(db, SQL_MARK, DB_ARGS(db_text(text_of(name))));
}

void marks_set(struct db *db, const char *name, int64_t value)
{
	if (value)
		db_run(db, SQL_SET_MARK, DB_ARGS(db_text(text_of(name)), db_int(value)));
	else
		db_run(db, SQL_CLEAR_MARK, DB_ARGS(db_text(text_of(name))));
}

void marks_clear(struct db *db, const char *prefix)
{
	db_run(db, SQL_CLEAR_MARKS, DB_ARGS(db_text(text_of(prefix))));
}
