/*
 * The steps, whose SQL is in salvage.sql:
 *
 * 1. The damaged file's schema gives the root of each tree. Our own gives the shapes of the rows.
 * 2. Each table's rows are copied, and its unique index, which says which rows there should be.
 * 3. Doubtful rows go if that index or a tombstone says that they were deleted.
 * 4. Each text that something refers to is checked against its hash.
 * 5. The rest moves into place, where triggers count it and queue it for the search index.
 */
#include "store/recovery/salvage.h"

#include "store/erase.h"
#include "store/joined.h"
#include "store/journal.h"
#include "store/marks.h"
#include "store/recovery/salvage.sql.h"
#include "store/recovery/trees.h"
#include "store/texts.h"
#include "store/tombstone.h"

struct salvage {
	struct arena *arena;
	struct db *db;
	struct pages pages;
	const char *table;  /* the one that is being read */
	const char *insert; /* its statement: see "statement" */
	size_t columns;
};

static void add_row(void *context, const struct cell *row, bool doubtful)
{
	struct salvage *salvage = context;
	struct db_value args[2 + CELL_VALUES_MAX + 1] = {db_int(doubtful), db_int(row->count)};
	for (size_t i = 0; i < salvage->columns; i++)
		args[2 + i] = i < row->count ? row->values[i] : db_id(0);
	db_run(salvage->db, salvage->insert, args);
}

/* An entry of an index is its key and then the rowid. */
static void add_listed(void *context, const struct cell *entry, bool doubtful)
{
	struct salvage *salvage = context;
	const struct db_value *rowid = &entry->values[entry->count - 1];
	if (!doubtful && entry->count > 1 && rowid->type == SQLITE_INTEGER)
		db_run(salvage->db, SQL_ADD_LISTED,
		       DB_ARGS(db_string(salvage->table), *rowid, entry->values[0],
		               entry->values[1]));
}

static struct tree tree_of(struct salvage *salvage, const char *table, bool by_rowid)
{
	static const char *const types[] = {"", "INTEGER", "REAL", "TEXT", "BLOB", NULL};
	struct db *db = salvage->db;
	struct tree tree = {.by_rowid = by_rowid, .visit = add_row, .context = salvage};
	struct buf names = {.arena = salvage->arena};
	struct buf values = {.arena = salvage->arena};
	struct row *row = db_query(db, SQL_COLUMNS, DB_ARGS(db_string(table), db_int(by_rowid)));
	struct text name, fallback, type;
	struct tree_column column;
	while (tree.columns.len < CELL_VALUES_MAX &&
	       db_fetch(db, row, NULL, &name, &fallback, &type, &column.nullable, &column.optional,
	                &column.is_rowid)) {
		const char *comma = tree.columns.len ? ", " : "";
		buf_printf(&names, "%s\"%.*s\"", comma, TEXT_ARGS(name));
		buf_printf(&values, "%siif(?2 > %zu, ?%zu, %.*s)", comma, tree.columns.len,
		           tree.columns.len + 3, TEXT_ARGS(fallback));
		column.type = MAX(text_lookup(type, types), 0);
		list_push(salvage->arena, &tree.columns, column);
	}
	salvage->insert = NULL;
	db_fetch_one(db, SQL_STATEMENT,
	             DB_ARGS(db_string(table), db_text(buf_text(&names)),
	                     db_text(buf_text(&values)), db_int(by_rowid)),
	             salvage->arena, &salvage->insert);
	salvage->table = table;
	salvage->columns = tree.columns.len;
	return tree;
}

static void copy_table(struct salvage *salvage, const char *table, bool by_rowid)
{
	struct db *db = salvage->db;
	struct tree rows = tree_of(salvage, table, by_rowid);
	struct tree index = {.visit = add_listed, .context = salvage};
	rows.root = (uint64_t)db_value(db, SQL_ROOT, DB_ARGS(db_string(table)));
	index.root = (uint64_t)db_value(db, SQL_INDEX_ROOT, DB_ARGS(db_string(table)));
	bool whole = tree_read(&salvage->pages, &rows);
	bool listed = tree_read(&salvage->pages, &index);
	db_run(db, SQL_ADD_OUTCOME, DB_ARGS(db_string(table), db_int(whole), db_int(listed)));
}

static void copy_tables(struct salvage *salvage)
{
	struct db *db = salvage->db;
	copy_table(salvage, "sqlite_schema", true);
	const char *table;
	struct row *row = db_query(db, SQL_TABLES, DB_NO_ARGS);
	for (bool by_rowid; db_fetch(db, row, salvage->arena, &table, &by_rowid);)
		copy_table(salvage, table, by_rowid);
}

/* What a text's blocks come to, up to the first that is short, bad or missing. */
static struct body measure_text(struct db *db, int64_t id, struct buf *room)
{
	struct body body = {0};
	bool open_line = false;
	for (int64_t number = 0; body.size == number * (int64_t)BLOCK_SIZE; number++) {
		room->len = 0;
		if (!texts_try_block(db, id, number, room) || room->len == 0)
			break;
		hash_extend(&body.hash, buf_text(room));
		body.size += (int64_t)room->len;
		body.lines += (int64_t)text_count(buf_text(room), '\n');
		open_line = room->data[room->len - 1] != '\n';
	}
	body.lines += open_line;
	return body;
}

static void check_texts(struct salvage *salvage)
{
	struct db *db = salvage->db;
	struct buf room = {.arena = salvage->arena};
	struct row *row = db_query(db, SQL_WANTED_TEXTS, DB_NO_ARGS);
	for (int64_t id; db_fetch(db, row, NULL, &id);) {
		struct body body = measure_text(db, id, &room);
		db_run(db, SQL_KEEP_TEXT,
		       DB_ARGS(db_int(id), db_blob(hash_bytes(&body.hash)), db_int(body.size),
		               db_int(body.lines), db_int(body.size % (int64_t)BLOCK_SIZE != 0)));
	}
	db_run(db, SQL_REMOVE_SPARE_BLOCKS, DB_ARGS(db_int(BLOCKS_PER_TEXT)));
}

static void sql_tombstone_key(sqlite3_context *call, int count, sqlite3_value **args)
{
	(void)count;
	struct text name = {sqlite3_value_blob(args[0]), 0};
	name.len = (size_t)sqlite3_value_bytes(args[0]);
	sqlite3_result_int64(call, tombstone_key(name));
}

static void drop_deleted(struct db *db)
{
	sqlite3_create_function(db->sqlite, "tombstone_key", 1, SQLITE_UTF8, NULL,
	                        sql_tombstone_key, NULL, NULL);
	db_script(db, SQL_DROP_DELETED);
}

/* The search index starts anew. So does a segment that was half drained: it may hold lost rows. */
static void settle_marks(struct salvage *salvage, struct store *store)
{
	marks_clear(salvage->db, "index ");
	marks_clear(salvage->db, journal_sealed_prefix(salvage->arena, JOURNAL_EVENTS));
	marks_clear(salvage->db, journal_sealed_prefix(salvage->arena, JOURNAL_USAGE));
	if (db_value(salvage->db, SQL_MAY_NEED_ERASING, DB_NO_ARGS))
		erase_schedule(store);
}

static int64_t count_lost(struct db *db, const char *sql)
{
	return db_value(db, sql, DB_ARGS(db_int(SALVAGE_UNKNOWN)));
}

bool salvage_run(const char *path, struct store *store, struct salvage_count *count,
                 struct error *err)
{
	struct db *db = &store->db;
	struct salvage salvage = {.arena = &store->arena, .db = db};
	struct arena tables = {0};
	size_t page_size = (size_t)db_value(db, SQL_PAGE_SIZE, DB_NO_ARGS);
	if (!db_check(db, err))
		return false;
	db_begin(db, DB_WRITE);
	db_script(db, SQL_PREPARE);
	pages_open(&tables, path, page_size, &salvage.pages);
	copy_tables(&salvage);
	if (!pages_close(&salvage.pages, err))
		db_fail(db, err);
	arena_free(&tables);

	drop_deleted(db);
	joined_split_all(db);
	check_texts(&salvage);
	count->textless = db_value(db, SQL_COUNT_TEXTLESS, DB_NO_ARGS);
	db_script(db, SQL_MOVE_IN);
	settle_marks(&salvage, store);
	count->events = db_value(db, SQL_COUNT_EVENTS, DB_NO_ARGS);
	count->items = db_value(db, SQL_COUNT_ITEMS, DB_NO_ARGS);
	count->events_lost = count_lost(db, SQL_COUNT_LOST_EVENTS);
	count->items_lost = count_lost(db, SQL_COUNT_LOST_ITEMS);
	return db_commit(db, err);
}
