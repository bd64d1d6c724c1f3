#include "store/index/index.h"

#include "base/clock.h"
#include "base/hash.h"
#include "store/index/batch.h"
#include "store/index/index.sql.h"
#include "store/index/roster.h"
#include "store/index/spelling.h"
#include "store/index/stems.h"
#include "store/marks.h"

#define MARK_FINGERPRINT "index fingerprint"
#define MARK_PASSAGES "index passages"
#define MARK_WORDS "index words"
#define MARK_MERGES "index merges"

/* Raise it with any change to how passages are cut, or their terms made or weighed. */
#define INDEX_VERSION 9
/* Each full merge adds levels to an index of SQLite 3.40, which takes 2,000 for damage. */
#define MERGES_MAX 256
/* Fewer passages than this are always taken out one by one. */
#define FEW_PASSAGES 64
/* Enough to keep the worker busy while FTS5 writes a segment. */
#define BATCHES 16

/* Documents going into the index, or out of it. */
struct flow {
	struct arena arena;
	struct arena terms_arena; /* the worker's */
	struct store *store;
	struct index_terms *terms;
	struct batch_reader reader;
	struct index_batch batches[BATCHES];
	struct worker worker;
	int64_t bytes; /* written so far */
	struct index_size size;
};

static int64_t fingerprint;

static void take_fingerprint(void)
{
	fingerprint = (int64_t)((stems_fingerprint() + INDEX_VERSION) | 1);
}

bool index_is_ours(struct db *db)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, take_fingerprint);
	return marks_get(db, MARK_FINGERPRINT) == fingerprint;
}

static void start_over(struct store *store)
{
	static const char *const marks[] = {MARK_PASSAGES, MARK_WORDS, MARK_MERGES};
	db_script(&store->db, SQL_CLEAR);
	for (size_t i = 0; i < COUNT(marks); i++)
		marks_set(&store->db, marks[i], 0);
}

struct index_size index_size(struct store *store)
{
	return (struct index_size){marks_get(&store->db, MARK_PASSAGES),
	                           marks_get(&store->db, MARK_WORDS)};
}

static void flow_begin(struct flow *flow, struct store *store, const char *sql, bool removing)
{
	*flow = (struct flow){.store = store};
	flow->terms = index_terms_new(&flow->terms_arena);
	flow->reader = (struct batch_reader){.db = &store->db, .sql = sql, .indexed = removing};
	flow->reader.tags.arena = &flow->arena;
	flow->reader.name.arena = flow->reader.window.arena = &flow->arena;
}

static void flow_end(struct flow *flow)
{
	worker_end(&flow->worker);
	for (size_t i = 0; i < COUNT(flow->batches); i++)
		arena_free(&flow->batches[i].arena);
	arena_free(&flow->terms_arena);
	arena_free(&flow->arena);
}

static void write_words(struct db *db, const char *command, const struct batch_passage *passage,
                        struct text columns)
{
	struct db_value args[2 + TERM_COLUMNS + 1] = {db_string(command), db_int(passage->id)};
	size_t start = 0;
	for (size_t i = 0; i < TERM_COLUMNS; start = passage->terms.ends[i++]) {
		struct text terms = text_slice(columns, start, passage->terms.ends[i]);
		args[2 + i] = terms.len ? db_text(terms) : db_id(0);
	}
	db_run(db, SQL_WRITE_WORDS, args);
}

static void add_passage(struct db *db, const struct batch_passage *passage, struct text columns,
                        bool ends_batch)
{
	struct text pairs = text_slice(columns, passage->terms.ends[TERM_COLUMNS - 1],
	                               passage->terms.pairs_end);
	db_run(db, SQL_ADD_PASSAGE,
	       DB_ARGS(db_int(passage->id), db_int(passage->document), db_int(passage->start),
	               db_int(passage->size), db_int(passage->line), db_int(passage->terms.length),
	               db_int(passage->code), db_int((int32_t)passage->terms.shape),
	               db_blob(pairs)));
	if (passage->last || ends_batch)
		db_run(db, SQL_NOTE_PROGRESS,
		       DB_ARGS(db_int(passage->document), db_int(passage->id - passage->number),
		               db_int(passage->number + 1), db_id(passage->last)));
}

static void write_batch(struct flow *flow, const struct index_batch *batch)
{
	struct db *db = &flow->store->db;
	bool removing = flow->reader.indexed;
	struct text columns = buf_text(&batch->columns);
	list_each (passage, &batch->passages) {
		write_words(db, removing ? "delete" : NULL, passage, columns);
		if (removing)
			db_run(db, SQL_REMOVE_PASSAGE, DB_ARGS(db_int(passage->id)));
		else
			add_passage(db, passage, columns,
			            passage == &batch->passages.items[batch->passages.len - 1]);
		columns = text_from(columns, passage->terms.pairs_end);
		flow->bytes += passage->size;
		flow->size.passages += removing ? -1 : 1;
		flow->size.words += removing ? -passage->terms.length : passage->terms.length;
	}
	spelling_note(db, buf_text(&batch->spellings), removing);
}

/* Writes all that it reads. False if it stopped for want of more, and not at the deadline. */
static bool flow_run(struct flow *flow, int64_t deadline)
{
	flow->size = index_size(flow->store);
	bool more = true;
	size_t started = 0;
	for (size_t written = 0;; written++) {
		while (more && started < written + BATCHES &&
		       (!started || clock_steady() < deadline)) {
			struct index_batch *batch = &flow->batches[started % BATCHES];
			more = batch_fill(batch, &flow->reader);
			if (more)
				batch_start(batch, flow->terms, &flow->worker);
			started += more;
		}
		if (written == started)
			break;
		struct index_batch *batch = &flow->batches[written % BATCHES];
		worker_wait(&flow->worker, &batch->job);
		write_batch(flow, batch);
	}
	marks_set(&flow->store->db, MARK_PASSAGES, flow->size.passages);
	marks_set(&flow->store->db, MARK_WORDS, flow->size.words);
	return more;
}

/* Between turns, others may have indexed, purged or started over. */
static void find_place(struct flow *flow)
{
	struct batch_reader *reader = &flow->reader;
	struct document_row row;
	reader->open = reader->open &&
	               batch_find_document(&flow->arena, reader->db, SQL_NEXT_NEW, 0, &row) &&
	               row.id == reader->document && row.text == reader->text &&
	               row.first == reader->first && row.count >= reader->number;
	if (reader->open)
		reader->count = row.count;
	else
		reader->document = 0;
	reader->next_id = db_value(reader->db, SQL_NEXT_PASSAGE_ID, DB_NO_ARGS);
}

bool index_update_watched(struct store *store, struct index_watcher watcher, struct error *err)
{
	struct db *db = &store->db;
	bool more = db_value(db, SQL_NEXT_NEW, DB_ARGS(db_int(0))) || !index_is_ours(db) ||
	            rosters_are_behind(db);
	bool ok = db_check(db, err);
	if (!ok || !more)
		return ok;
	struct flow flow;
	flow_begin(&flow, store, SQL_NEXT_NEW, false);
	int64_t total = 0;
	while (ok && more) {
		db_begin(db, DB_WRITE);
		if (!index_is_ours(db)) {
			start_over(store);
			marks_set(&store->db, MARK_FINGERPRINT, fingerprint);
		}
		if (watcher.go_on && !total)
			total = db_value(db, SQL_BYTES_TO_INDEX, DB_NO_ARGS);
		find_place(&flow);
		int64_t deadline = clock_steady() + STORE_TURN;
		more = flow_run(&flow, deadline) || rosters_store(db, deadline);
		ok = db_commit(db, err);
		if (more && watcher.go_on)
			more = watcher.go_on(watcher.context, MIN(flow.bytes, total), total);
		if (more)
			clock_sleep(STORE_PAUSE);
	}
	flow_end(&flow);
	return ok;
}

bool index_update(struct store *store, struct error *err)
{
	return index_update_watched(store, (struct index_watcher){0}, err);
}

void index_forget(struct store *store)
{
	struct db *db = &store->db;
	if (!db_value(db, SQL_ANY_LOOSE, DB_NO_ARGS))
		return;
	db_script(db, SQL_CHOOSE_UNOWNED);
	int64_t going = db_value(db, SQL_COUNT_UNOWNED, DB_NO_ARGS);
	bool most = going > FEW_PASSAGES && going * 2 > index_size(store).passages;
	if (most || (going && !index_is_ours(db))) {
		start_over(store);
	} else if (going) {
		struct flow flow;
		flow_begin(&flow, store, SQL_NEXT_UNOWNED, true);
		flow_run(&flow, INT64_MAX);
		flow_end(&flow);
	}
	db_run(db, SQL_REMOVE_UNOWNED, DB_NO_ARGS);
}

void index_prepare_merge(struct store *store)
{
	int64_t merges = marks_get(&store->db, MARK_MERGES) + 1;
	marks_set(&store->db, MARK_MERGES, merges);
	if (merges > MERGES_MAX)
		start_over(store);
}

void index_merge(struct db *db)
{
	db_script(db, SQL_MERGE_ALL);
	spelling_settle(db);
}
