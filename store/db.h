/*
 * SQLite, with cached statements and an error that sticks.
 *
 * After the first failure every call does nothing and gives no rows, until
 * db_check() or db_commit() reports it. So a run of statements needs one check:
 *
 *	struct row *row = db_query(db, SQL_EVENTS, DB_ARGS(db_int(session)));
 *	while (db_fetch(db, row, arena, &event.ref, &event.tool))
 *		use(&event);
 *	return db_check(db, err);
 *
 * SQL is known by its address, so it must be static. Text that is bound must last
 * as long as the query, and a row's text lasts until the next step. In SQL, a stored
 * number stands by its name, as in {EVENT_PROMPT}: see constants.h.
 */
#pragma once

#include "base/buf.h"
#include "base/each.h"

#include <sqlite3.h>

/* Longer than any writer of ours holds the lock. */
#define DB_PATIENCE 10000

struct db_statement {
	const char *sql;
	sqlite3_stmt *prepared;
};

struct db {
	struct arena *arena;
	sqlite3 *sqlite;
	const char *path;
	LIST(struct db_statement) statements;
	struct joined_cache *joined; /* joined.c's, once it has read a text */
	int64_t patience;            /* how many milliseconds to wait for a lock */
	int64_t began;               /* its last transaction, by clock_steady() */
	const struct error *refusal; /* why a database that was opened to read cannot be written */
	bool failed;
	bool disk_failed; /* whether the last failure was in a call to the system */
	struct error failure;
};

struct row;

struct db_value {
	int type;
	int64_t number;
	struct text text;
};

#define db_int(value) ((struct db_value){SQLITE_INTEGER, (int64_t)(value), {0}})
/* The id of a row, where 0 is NULL. */
#define db_id(value) ((struct db_value){(value) ? SQLITE_INTEGER : SQLITE_NULL, (value), {0}})
#define db_text(value) ((struct db_value){SQLITE_TEXT, 0, (value)})
/* A C string, or NULL. */
#define db_string(value) ((struct db_value){(value) ? SQLITE_TEXT : SQLITE_NULL, 0, text_of(value)})
#define db_blob(value) ((struct db_value){SQLITE_BLOB, 0, (value)})
#define DB_ARGS(...) ((const struct db_value[]){__VA_ARGS__, {0}})
#define DB_NO_ARGS NULL

/* A variable that takes a column. */
struct db_column {
	void *variable;
	enum {
		COLUMN_INT,
		COLUMN_BOOL,
		COLUMN_ENUM,
		COLUMN_TEXT,
		COLUMN_STRING
	} type;
};

/* clang-format off */
#define DB_COLUMN(variable) {(void *)(variable), _Generic((variable), int64_t *: COLUMN_INT,       \
	bool *: COLUMN_BOOL, unsigned *: COLUMN_ENUM, struct text *: COLUMN_TEXT,                  \
	const char **: COLUMN_STRING)},
/* clang-format on */

/* Opens an existing file. Call db_close() even if this fails. */
bool db_open(struct arena *arena, const char *path, int flags, struct db *db, struct error *err);
/* Likewise, with the parameters of an SQLite URI, such as "immutable=1". */
bool db_open_to_read(struct arena *arena, const char *path, const char *parameters, struct db *db,
                     struct error *err);
void db_close(struct db *db);
/* Makes `to` a copy of the whole of `from`. */
bool db_copy(struct db *from, struct db *to, struct error *err);
/*
 * Likewise, but first keeps all other writers out of `db`, and has `fill` complete `fresh`, which
 * must not be empty before. Unless all goes well, `db` is as it was.
 */
bool db_replace(struct db *db, struct db *fresh, void (*fill)(struct db *fresh), struct error *err);

struct row *db_query(struct db *db, const char *sql, const struct db_value *args);
/*
 * Steps to the next row, and reads all of its columns, in order, into the variables: int64_t, bool,
 * enums, struct text, and C strings (NULL for NULL). Texts are copied unless `arena` is NULL.
 * Without a row the variables stay as they are.
 */
#define db_fetch(db, row, arena, ...)                                                              \
	db_fetch_into(db, row, arena, (const struct db_column[]){EACH(DB_COLUMN, __VA_ARGS__){0}})
/* Likewise for a query's first row alone. It needs an arena for any text. */
#define db_fetch_one(db, sql, args, arena, ...)                                                    \
	db_fetch_first(db, db_query(db, sql, args), arena,                                         \
	               (const struct db_column[]){EACH(DB_COLUMN, __VA_ARGS__){0}})
bool db_fetch_into(struct db *db, struct row *row, struct arena *arena,
                   const struct db_column *columns);
bool db_fetch_first(struct db *db, struct row *row, struct arena *arena,
                    const struct db_column *columns);
/* Ends a query before its last row. */
void db_done(struct row *row);

/* Runs a statement, and gives the number of rows that it changed. */
int64_t db_run(struct db *db, const char *sql, const struct db_value *args);
/* Runs an INSERT, and gives the new row's id, or 0 if it was ignored. */
int64_t db_insert(struct db *db, const char *sql, const struct db_value *args);
/* The first column of the first row, or 0. */
int64_t db_value(struct db *db, const char *sql, const struct db_value *args);
/* Runs several statements that take no arguments. */
void db_script(struct db *db, const char *sql);
/* Makes an error of the caller's stick, unless there is one. */
void db_fail(struct db *db, const struct error *err);
/* Likewise for data that is not as the format says. */
void db_damaged(struct db *db, const char *what);

enum db_transaction {
	DB_READ,
	DB_WRITE,   /* a power cut may undo it */
	DB_DURABLE, /* on disk when the commit returns */
};

void db_begin(struct db *db, enum db_transaction kind);
/* Whether another connection waits for this one's transaction to end. */
bool db_is_awaited(struct db *db);
/* Commits, or rolls back if anything failed. */
bool db_commit(struct db *db, struct error *err);
/* Ends all queries, and reports and clears the error. An open transaction ends with an error. */
bool db_check(struct db *db, struct error *err);
