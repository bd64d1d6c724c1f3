#include "store/purge.h"

#include "base/path.h"
#include "base/url.h"
#include "store/drain.h"
#include "store/erase.h"
#include "store/purge.sql.h"
#include "store/ref.h"
#include "store/texts.h"
#include "store/tombstone.h"

/*
 * A source may be typed otherwise than it is stored. A relative path starts from the working folder
 * or else from the top of the worktree, and counts only if no source has that very name.
 */
static void choose_place(struct store *store, struct text name, bool matched)
{
	struct arena arena = {0};
	const char *path = path_expand(&arena, arena_string(&arena, name));
	const char *bases[] = {NULL, store->project.repository.worktree};
	matched = (matched && path[0] != '/') || text_count(name, '\0');
	for (size_t i = 0; i < COUNT(bases) && !matched; i++) {
		const char *place = url_has_scheme(name) ? url_label(&arena, name)
		                                         : path_real(&arena, bases[i], path);
		struct text stored = record_source(&arena, text_of(place));
		matched = db_run(&store->db, SQL_CHOOSE_PLACE, DB_ARGS(db_text(stored)));
	}
	arena_free(&arena);
}

/* Fills the tables of doomed rows, and counts them. False if the purge matches nothing. */
static bool choose(struct store *store, const struct purge *purge, struct text name,
                   struct purge_count *count)
{
	struct db *db = &store->db;
	const struct db_value *target =
		DB_ARGS(db_int(purge->scope), db_text(name), db_int(purge->ref));
	db_script(db, SQL_PREPARE);
	db_run(db, SQL_CHOOSE_EVENTS, target);
	int64_t chosen = db_run(db, SQL_CHOOSE_ITEMS, target);
	if (purge->scope == PURGE_SOURCE) {
		struct arena arena = {0};
		struct hash128 hash = body_of(&arena, purge->name).hash;
		chosen +=
			db_run(db, SQL_CHOOSE_EXPIRED_OUTPUTS, DB_ARGS(db_blob(hash_bytes(&hash))));
		choose_place(store, purge->name, chosen);
		arena_free(&arena);
	}

	struct row *row =
		db_query(db, SQL_COUNT, DB_ARGS(db_int(EVENT_EXCERPT), db_int(purge->scope)));
	if (!db_next(db, row))
		return false;
	*count = (struct purge_count){row_int(row, 0), row_int(row, 1), row_int(row, 2)};
	bool others = row_int(row, 3);
	db_done(row);
	return count->events || count->items || others;
}

static void remove_chosen(struct store *store, const struct purge *purge, struct text name,
                          int64_t cutoff)
{
	static const enum tombstone_kind kinds[] = {
		[PURGE_SESSION] = TOMBSTONE_SESSION,
		[PURGE_SOURCE] = TOMBSTONE_SOURCE,
		[PURGE_REF] = TOMBSTONE_REF,
		[PURGE_PROJECT] = TOMBSTONE_PROJECT,
	};
	struct db *db = &store->db;
	const struct db_value *target = DB_ARGS(db_int(purge->scope), db_text(name));
	db_run(db, SQL_REMOVE_EXCERPTS, DB_ARGS(db_int(EVENT_EXCERPT)));
	db_script(db, SQL_REMOVE_ROWS);
	db_run(db, SQL_REMOVE_USAGE, target);
	db_run(db, SQL_REMOVE_TALLIES, target);
	db_run(db, SQL_REMOVE_SESSIONS, target);
	texts_collect(store);
	tombstone_add(store, kinds[purge->scope], name.len ? tombstone_key(name) : purge->ref,
	              cutoff);
	if (purge->scope == PURGE_SOURCE || purge->scope == PURGE_REF)
		db_run(db, SQL_BURY_ITEMS, DB_ARGS(db_int(TOMBSTONE_REF), db_int(cutoff)));
	erase_owe(store);
}

static bool matches_nothing(const struct purge *purge, struct text name, struct error *err)
{
	if (purge->scope == PURGE_PROJECT)
		return error_of(err, ERROR_MISSING, "nothing to purge: this project holds nothing");
	struct ref_name ref = ref_name(purge->ref);
	name = purge->scope == PURGE_REF ? text_of(ref.text) : text_head(name, 200);
	return error_of(err, ERROR_MISSING, "nothing to purge: this project has no %s \"%.*s\"",
	                (const char *[]){"session", "source", "ref"}[purge->scope],
	                TEXT_ARGS(name));
}

static bool transact(struct store *store, const struct purge *purge, bool for_real,
                     struct purge_count *count, struct error *err)
{
	if (!drain_all(store, err))
		return false;
	struct arena arena = {0};
	struct text name =
		purge->scope == PURGE_SOURCE ? record_source(&arena, purge->name) : purge->name;
	db_begin(&store->db, for_real ? DB_DURABLE : DB_READ);
	bool found =
		choose(store, purge, name, count) ||
		(purge->scope == PURGE_PROJECT && store_set_aside(&arena, &store->project).len);
	if (found && for_real)
		remove_chosen(store, purge, name, tombstone_begin_purge(store));
	bool ok = db_commit(&store->db, err) && (found || matches_nothing(purge, name, err));
	arena_free(&arena);
	return ok;
}

bool purge_review(struct store *store, const struct purge *purge, struct purge_count *count,
                  struct error *err)
{
	return transact(store, purge, false, count, err);
}

bool purge_run(struct store *store, const struct purge *purge, struct purge_count *count,
               struct error *err)
{
	if (!transact(store, purge, true, count, err))
		return false;
	return erase_if_owed(store, err) ||
	       error_wrap(err,
	                  "purged, but its bytes are not erased until the project is next opened");
}
