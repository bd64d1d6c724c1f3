#include "store/index.h"

#include "base/clock.h"
#include "base/hash.h"
#include "store/index.sql.h"
#include "store/index_batch.h"
#include "store/spelling.h"
#include "store/stems.h"

#define MARK_FINGERPRINT "index fingerprint"
#define MARK_PASSAGES "index passages"
#define MARK_WORDS "index words"
#define MARK_MERGES "index merges"

/* Raise it with any change to how passages are cut, or their terms made or weighed. */
#define INDEX_VERSION 3
/* Each full merge adds levels to an index of SQLite 3.40, which takes 2,000 for damage. */
#define MERGES_MAX 256
/* Fewer passages than this are always taken out one by one. */
#define FEW_PASSAGES 64

/* Documents going into the index, or out of it. */
struct flow {
	struct arena arena;
	struct arena terms_arena; /* the second thread's */
	struct store *store;
	struct index_terms *terms;
	struct batch_reader reader;
	struct batch batches[2];
	struct index_size size;
};

static int64_t fingerprint;

static void take_fingerprint(void)
{
	fingerprint = (int64_t)((stems_fingerprint() + INDEX_VERSION) | 1);
}

/* Whether the terms that are in the index are those that we would make. */
static bool is_ours(struct store *store)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, take_fingerprint);
	return store_mark(store, MARK_FINGERPRINT) == fingerprint;
}

static void start_over(struct store *store)
{
	static const char *const marks[] = {MARK_PASSAGES, MARK_WORDS, MARK_MERGES};
	db_script(&store->db, SQL_CLEAR);
	for (size_t i = 0; i < COUNT(marks); i++)
		store_set_mark(store, marks[i], 0);
}

struct index_size index_size(struct store *store)
{
	return (struct index_size){store_mark(store, MARK_PASSAGES), store_mark(store, MARK_WORDS)};
}

static void flow_begin(struct flow *flow, struct store *store, const char *sql, bool removing)
{
	*flow = (struct flow){.store = store};
	flow->terms = index_terms_new(&flow->terms_arena);
	flow->reader = (struct batch_reader){.db = &store->db, .sql = sql, .indexed = removing};
	flow->reader.name.arena = flow->reader.window.arena = &flow->arena;
}

static void flow_end(struct flow *flow)
{
	for (size_t i = 0; i < COUNT(flow->batches); i++)
		arena_free(&flow->batches[i].arena);
	arena_free(&flow->terms_arena);
	arena_free(&flow->arena);
}

/* Takes the passage's columns off `columns`. */
static void write_words(struct db *db, const char *command, const struct batch_passage *passage,
                        struct text *columns)
{
	struct db_value args[2 + TERM_COLUMNS + 1] = {db_string(command), db_int(passage->id)};
	size_t start = 0;
	for (size_t i = 0; i < TERM_COLUMNS; start = passage->terms.ends[i++]) {
		struct text terms = text_slice(*columns, start, passage->terms.ends[i]);
		args[2 + i] = terms.len ? db_text(terms) : db_id(0);
	}
	db_run(db, SQL_WRITE_WORDS, args);
	*columns = text_from(*columns, start);
}

static void add_passage(struct db *db, const struct batch_passage *passage, bool ends_batch)
{
	db_run(db, SQL_ADD_PASSAGE,
	       DB_ARGS(db_int(passage->id), db_int(passage->document), db_int(passage->start),
	               db_int(passage->size), db_int(passage->line), db_int(passage->terms.length),
	               db_int(passage->code), db_int((int32_t)passage->terms.shape)));
	if (passage->last || ends_batch)
		db_run(db, SQL_NOTE_PROGRESS,
		       DB_ARGS(db_int(passage->document), db_int(passage->id - passage->number),
		               db_int(passage->number + 1), db_id(passage->last)));
}

static void write_batch(struct flow *flow, const struct batch *batch)
{
	struct db *db = &flow->store->db;
	bool removing = flow->reader.indexed;
	struct text columns = buf_text(&batch->columns);
	list_each (passage, &batch->passages) {
		write_words(db, removing ? "delete" : NULL, passage, &columns);
		if (removing)
			db_run(db, SQL_REMOVE_PASSAGE, DB_ARGS(db_int(passage->id)));
		else
			add_passage(db, passage,
			            passage == &batch->passages.items[batch->passages.len - 1]);
		flow->size.passages += removing ? -1 : 1;
		flow->size.words += removing ? -passage->terms.length : passage->terms.length;
	}
	spelling_note(db, buf_text(&batch->spellings), removing);
}

/* Writes all that it reads. False if it stopped for want of more, and not at the deadline. */
static bool flow_run(struct flow *flow, int64_t deadline)
{
	struct batch *making = &flow->batches[0];
	struct batch *other = &flow->batches[1];
	flow->size = index_size(flow->store);
	bool more = batch_fill(making, &flow->reader);
	if (more)
		batch_start(making, flow->terms);
	for (bool busy = more; busy;) {
		busy = clock_steady() < deadline && (more = batch_fill(other, &flow->reader));
		batch_wait(making);
		if (busy)
			batch_start(other, flow->terms);
		write_batch(flow, making);
		struct batch *written = making;
		making = other;
		other = written;
	}
	store_set_mark(flow->store, MARK_PASSAGES, flow->size.passages);
	store_set_mark(flow->store, MARK_WORDS, flow->size.words);
	return more;
}

/* Between turns, others may have indexed, purged or started over. */
static void find_place(struct flow *flow)
{
	struct batch_reader *reader = &flow->reader;
	struct row *row = db_query(reader->db, SQL_NEXT_NEW, DB_ARGS(db_int(0)));
	reader->open = reader->open && db_next(reader->db, row) &&
	               row_int(row, 0) == reader->document && row_int(row, 1) == reader->text &&
	               row_int(row, 8) == reader->first && row_int(row, 9) >= reader->number;
	if (reader->open)
		reader->count = row_int(row, 9);
	else
		reader->document = 0;
	db_done(row);
	reader->next_id = db_value(reader->db, SQL_NEXT_PASSAGE_ID, DB_NO_ARGS);
}

bool index_update(struct store *store, struct error *err)
{
	struct db *db = &store->db;
	bool more = db_value(db, SQL_NEXT_NEW, DB_ARGS(db_int(0))) || !is_ours(store);
	bool ok = db_check(db, err);
	if (!ok || !more)
		return ok;
	struct flow flow;
	flow_begin(&flow, store, SQL_NEXT_NEW, false);
	while (ok && more) {
		db_begin(db, DB_WRITE);
		if (!is_ours(store)) {
			start_over(store);
			store_set_mark(store, MARK_FINGERPRINT, fingerprint);
		}
		find_place(&flow);
		more = flow_run(&flow, clock_steady() + STORE_TURN);
		ok = db_commit(db, err);
		if (more)
			clock_sleep(STORE_PAUSE);
	}
	flow_end(&flow);
	return ok;
}

void index_forget(struct store *store)
{
	struct db *db = &store->db;
	if (!db_value(db, SQL_ANY_LOOSE, DB_NO_ARGS))
		return;
	db_script(db, SQL_CHOOSE_UNOWNED);
	int64_t going = db_value(db, SQL_COUNT_UNOWNED, DB_NO_ARGS);
	bool most = going > FEW_PASSAGES && going * 2 > index_size(store).passages;
	if (most || (going && !is_ours(store))) {
		start_over(store);
	} else if (going) {
		struct flow flow;
		flow_begin(&flow, store, SQL_NEXT_UNOWNED, true);
		flow_run(&flow, INT64_MAX);
		flow_end(&flow);
	}
	db_run(db, SQL_REMOVE_UNOWNED, DB_NO_ARGS);
}

void index_compact(struct store *store)
{
	int64_t merges = store_mark(store, MARK_MERGES) + 1;
	store_set_mark(store, MARK_MERGES, merges);
	if (merges > MERGES_MAX) {
		start_over(store);
		return;
	}
	db_script(&store->db, SQL_MERGE_ALL);
	spelling_settle(&store->db);
}
