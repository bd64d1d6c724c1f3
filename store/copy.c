#include "store/copy.h"

#include "base/file.h"
#include "store/insert.h"
#include "store/journal.h"
#include "store/tombstone.h"

/* A drain comes with each megabyte of journal, so that two in a row are rare. */
#define TRIES 3

bool copy_is_needed(const struct store *store)
{
	return store->db.refusal || sqlite3_db_readonly(store->db.sqlite, "main") == 1;
}

/* Changes when records move from the journal to the database, or from its WAL into its file. */
static int64_t stamp_of(const struct project *project)
{
	static const char *const names[] = {"journal", DATABASE};
	struct arena arena = {0};
	struct stat status;
	int64_t stamp = 0;
	for (size_t i = 0; i < COUNT(names); i++)
		if (lstat(project_file(&arena, project, names[i]), &status) == 0)
			stamp += file_version(&status);
	arena_free(&arena);
	return stamp;
}

/* A young project has only its journal. */
static bool take_database(struct store *copy, struct error *err)
{
	struct store_policy policy = {.wait = DB_PATIENCE, .patience = DB_PATIENCE};
	struct store *real = store_open(&copy->project, policy, err);
	bool ok = real ? db_copy(&real->db, &copy->db, err) : err->kind == ERROR_MISSING;
	if (ok && !real)
		tombstone_restore(copy);
	store_close(real);
	return ok;
}

static void take_record(void *copy, const struct record *record)
{
	insert_record(copy, record);
}

static bool take_journal(struct store *copy, struct error *err)
{
	db_begin(&copy->db, DB_WRITE);
	if (!journal_visit(&copy->project, JOURNAL_EVENTS, take_record, copy, err) ||
	    !journal_visit(&copy->project, JOURNAL_USAGE, take_record, copy, err))
		db_fail(&copy->db, err);
	return insert_commit(copy, err);
}

struct store *copy_open(const struct project *project, struct error *err)
{
	for (int tries = 1;; tries++) {
		int64_t stamp = stamp_of(project);
		struct store *copy = store_open_blank(project, err);
		bool ok = copy && take_database(copy, err) && take_journal(copy, err);
		bool last = tries == TRIES || stamp == stamp_of(project);
		if (ok && last)
			return copy;
		store_close(copy);
		if (last)
			return NULL;
	}
}
