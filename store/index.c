#include "store/index.h"

#include "base/clock.h"
#include "store/index.sql.h"
#include "store/texts.h"

/* Where indexing goes on: a text's id, and an offset and a count of lines in it. */
#define MARK_TEXT "index text"
#define MARK_START "index start"
#define MARK_LINES "index lines"
#define MARK_MERGES "index merges"

/* About 30 lines: a hit's words should be near each other. */
#define PASSAGE_SIZE ((size_t)1536)
/* Each full merge adds levels to an index of SQLite 3.40, which takes 2,000 for damage. */
#define MERGES_MAX 256

bool index_attach(struct store *store, struct error *err)
{
	return db_check(&store->db, err);
}

static struct text first_passage(struct text text)
{
	if (text.len <= PASSAGE_SIZE)
		return text;
	for (const char *breaks = "\n "; *breaks; breaks++)
		for (size_t end = PASSAGE_SIZE; end > PASSAGE_SIZE / 2; end--)
			if (text.data[end - 1] == *breaks)
				return text_slice(text, 0, end);
	return text_head(text, PASSAGE_SIZE);
}

/* Indexes for one turn, and says whether more is left. */
static bool index_some(struct store *store, struct buf *window)
{
	struct db *db = &store->db;
	int64_t id = store_mark(store, MARK_TEXT);
	int64_t start = store_mark(store, MARK_START);
	int64_t lines = store_mark(store, MARK_LINES);
	bool more = true;
	for (int64_t deadline = clock_steady() + STORE_TURN; clock_steady() < deadline;) {
		struct row *row = db_query(db, SQL_NEXT_TEXT, DB_ARGS(db_int(id)));
		more = db_next(db, row);
		if (!more)
			break;
		if (row_int(row, 0) != id)
			start = lines = 0;
		id = row_int(row, 0);
		int64_t size = row_int(row, 1);
		window->len = 0;
		texts_read(db, id, start, 8 * BLOCK_SIZE, window);
		bool last = window->len < 8 * BLOCK_SIZE || start + (int64_t)window->len >= size;
		for (struct text rest = buf_text(window); rest.len > (last ? 0 : PASSAGE_SIZE);) {
			struct text passage = first_passage(rest);
			int64_t rowid = db_insert(db, SQL_ADD_PASSAGE,
			                          DB_ARGS(db_int(id), db_int(start),
			                                  db_int(passage.len), db_int(lines + 1)));
			db_run(db, SQL_ADD_WORDS, DB_ARGS(db_int(rowid), db_text(passage)));
			start += (int64_t)passage.len;
			lines += (int64_t)text_count(passage, '\n');
			rest = text_from(rest, passage.len);
		}
		if (last) {
			id++;
			start = lines = 0;
		}
	}
	store_set_mark(store, MARK_TEXT, id);
	store_set_mark(store, MARK_START, start);
	store_set_mark(store, MARK_LINES, lines);
	return more;
}

bool index_update(struct store *store, struct error *err)
{
	struct db *db = &store->db;
	struct arena arena = {0};
	struct buf window = {.arena = &arena};
	bool more = db_value(db, SQL_NEXT_TEXT, DB_ARGS(db_int(store_mark(store, MARK_TEXT))));
	bool ok = db_check(db, err);
	while (ok && more) {
		db_begin(db, DB_WRITE);
		more = index_some(store, &window);
		ok = db_commit(db, err);
		if (more)
			clock_sleep(STORE_PAUSE);
	}
	arena_free(&arena);
	return ok;
}

static void start_over(struct store *store)
{
	static const char *const marks[] = {MARK_TEXT, MARK_START, MARK_LINES, MARK_MERGES};
	db_script(&store->db, SQL_CLEAR);
	for (size_t i = 0; i < COUNT(marks); i++)
		store_set_mark(store, marks[i], 0);
}

void index_forget(struct store *store, const int_list *texts)
{
	struct db *db = &store->db;
	int64_t going = 0;
	list_each (id, texts)
		going += texts_body(NULL, db, *id).size;
	if (going > (int64_t)BLOCK_SIZE && going * 2 > db_value(db, SQL_TOTAL_SIZE, DB_NO_ARGS)) {
		start_over(store);
		return;
	}
	struct arena arena = {0};
	struct buf passage = {.arena = &arena};
	list_each (id, texts) {
		for (struct row *row = db_query(db, SQL_PASSAGES, DB_ARGS(db_int(*id)));
		     db_next(db, row);) {
			passage.len = 0;
			texts_read(db, *id, row_int(row, 1), (size_t)row_int(row, 2), &passage);
			db_run(db, SQL_REMOVE_WORDS,
			       DB_ARGS(db_int(row_int(row, 0)), db_text(buf_text(&passage))));
		}
		db_run(db, SQL_REMOVE_PASSAGES, DB_ARGS(db_int(*id)));
	}
	arena_free(&arena);
}

void index_compact(struct store *store)
{
	int64_t merges = store_mark(store, MARK_MERGES) + 1;
	store_set_mark(store, MARK_MERGES, merges);
	if (merges > MERGES_MAX)
		start_over(store);
	else
		db_script(&store->db, SQL_MERGE_ALL);
}
