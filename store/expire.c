#include "store/expire.h"

#include "store/erase.h"
#include "store/expire.sql.h"
#include "store/index/spelling.h"
#include "store/record.h"
#include "store/texts.h"

static struct db_value spared_kind(bool spares_notes)
{
	return db_int(spares_notes ? ITEM_NOTE : -1);
}

static struct holdings_total choose(struct db *db, const char *sql, const char *rule, int64_t limit)
{
	struct holdings_total total = {0};
	db_run(db, sql, DB_ARGS(db_string(rule), db_int(limit)));
	db_fetch_one(db, SQL_TOTAL, DB_ARGS(db_string(rule)), NULL, &total.items, &total.bytes);
	return total;
}

bool expire_run(struct store *store, struct expiry *expiry, struct error *err)
{
	struct db *db = &store->db;
	db_begin(db, DB_DURABLE);
	db_script(db, SQL_PREPARE);
	db_run(db, SQL_SPARE, DB_ARGS(spared_kind(expiry->spares_notes)));
	expiry->unused = choose(db, SQL_CHOOSE_UNUSED, "unused", expiry->used_until);
	expiry->excess = choose(db, SQL_CHOOSE_EXCESS, "excess", expiry->bytes_max);
	db_run(db, SQL_RELEASE_SPARED, DB_NO_ARGS);
	if ((expiry->unused.items || expiry->excess.items) && !expiry->dry_run) {
		db_run(db, SQL_BURY, DB_ARGS(db_int(expiry->now)));
		db_run(db, SQL_REMOVE, DB_NO_ARGS);
		texts_collect(store);
		erase_defer(store, expiry->now);
		/* No typo is corrected by their words meanwhile. A rewrite does this faster. */
		if (!erase_is_ripe(erase_deadline(db), expiry->now))
			spelling_settle(db);
	}
	return db_commit(db, err);
}

bool expire_foresee(struct db *db, bool spares_notes, int64_t *earliest, int64_t *bytes)
{
	return db_fetch_one(db, SQL_OLDEST_USE_AND_SIZE, DB_ARGS(spared_kind(spares_notes)), NULL,
	                    earliest, bytes);
}
