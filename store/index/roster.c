#include "store/index/roster.h"

#include "base/clock.h"
#include "store/index/roster.sql.h"
#include "store/record.h"

#include <stdlib.h>

_Static_assert(2 * EVENT_PRUNING + 1 < ROSTER_NO_EVENT, "each class has its own bit");

struct roster_entry {
	int64_t class, session, time, first, count;
};

static int compare_entries(const void *a, const void *b)
{
	const struct roster_entry *x = a;
	const struct roster_entry *y = b;
	if (x->class != y->class)
		return x->class < y->class ? -1 : 1;
	if (x->session != y->session)
		return x->session < y->session ? -1 : 1;
	if (x->time != y->time)
		return x->time < y->time ? -1 : 1;
	return (x->first > y->first) - (x->first < y->first);
}

static void add_number(struct buf *out, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		buf_add_char(out, (char)(number | 0x80));
	buf_add_char(out, (char)number);
}

/* A group is its class, its session, and the size of its entries, which follow. Gives its end. */
static const struct roster_entry *add_group(struct buf *out, struct buf *entries,
                                            const struct roster *roster,
                                            const struct roster_entry *at,
                                            const struct roster_entry *end)
{
	struct roster_entry last = {at->class, at->session, roster->earliest, roster->highest, 0};
	entries->len = 0;
	for (; at < end && at->class == last.class && at->session == last.session; last = *at++) {
		add_number(entries, (uint64_t)at->time - (uint64_t)last.time);
		add_number(entries, (uint64_t)llabs(at->first - last.first) << 2 |
		                            (at->first < last.first ? 2 : 0) | (at->count > 1));
		if (at->count > 1)
			add_number(entries, (uint64_t)at->count);
	}
	add_number(out, (uint64_t)last.class);
	add_number(out, (uint64_t)last.session - (uint64_t)roster->low_session);
	add_number(out, entries->len);
	buf_add(out, buf_text(entries));
	return at;
}

bool roster_next_group(const struct roster *roster, struct text *rest, struct roster_group *group)
{
	if (!rest->len)
		return false;
	*group = (struct roster_group){.time = roster->earliest, .first = roster->highest};
	group->class = (int64_t)(roster_take_number(rest) & ROSTER_ANY_CLASS);
	group->session = (int64_t)((uint64_t)roster->low_session + roster_take_number(rest));
	size_t size = roster_take_number(rest);
	group->rest = text_slice(*rest, 0, size);
	*rest = text_from(*rest, size);
	return true;
}

static void widen(struct roster *roster, const struct roster_entry *entry)
{
	roster->earliest = MIN(roster->earliest, entry->time);
	roster->latest = MAX(roster->latest, entry->time);
	roster->low_session = MIN(roster->low_session, entry->session);
	roster->high_session = MAX(roster->high_session, entry->session);
	roster->classes |= (int64_t)1 << (entry->class & ROSTER_ANY_CLASS);
	roster->highest = MAX(roster->highest, entry->first + entry->count - 1);
}

static struct roster make(struct arena *arena, struct db *db, enum roster_side side, int64_t number)
{
	struct arena scratch = {0};
	struct roster roster = {side, number, .earliest = INT64_MAX, .low_session = INT64_MAX};
	LIST(struct roster_entry) entries = {0};
	uint64_t first = (uint64_t)number * ROSTER_SIZE;
	struct row *row =
		db_query(db, side == ROSTER_EVENTS ? SQL_ENTRIES_OF_EVENTS : SQL_ENTRIES_OF_ITEMS,
	                 DB_ARGS(db_int(first), db_int(first + ROSTER_SIZE - 1)));
	for (struct roster_entry it;
	     db_fetch(db, row, NULL, &it.class, &it.session, &it.time, &it.first, &it.count);) {
		if (MIN(it.first, it.count) <= 0 || MAX(it.first, it.count) > INT32_MAX)
			continue;
		list_push(&scratch, &entries, it);
		widen(&roster, &it);
	}
	struct buf out = {.arena = &scratch};
	struct buf group = {.arena = &scratch};
	if (entries.len) {
		qsort(entries.items, entries.len, sizeof(*entries.items), compare_entries);
		const struct roster_entry *end = entries.items + entries.len;
		for (const struct roster_entry *at = entries.items; at < end;)
			at = add_group(&out, &group, &roster, at, end);
	}
	roster.made = arena_text(arena, buf_text(&out));
	arena_free(&scratch);
	return roster;
}

static int64_t last_stored(struct db *db, enum roster_side side)
{
	return db_value(db, SQL_LAST_STORED, DB_ARGS(db_int(side)));
}

/* Moves `number` on to the next roster with owners. It is `full` if no more can come to it. */
static bool find_next(struct db *db, enum roster_side side, int64_t *number, bool *full)
{
	int64_t last;
	if (!db_fetch_one(db, SQL_NEXT_NUMBER, DB_ARGS(db_int(side), db_int(*number)), NULL, number,
	                  &last))
		return false;
	*full = *number < last;
	return true;
}

roster_list rosters_list(struct arena *arena, struct db *db)
{
	roster_list all = {0};
	struct row *row = db_query(db, SQL_HEADS, DB_NO_ARGS);
	struct roster it = {0};
	for (bool is_void;
	     db_fetch(db, row, NULL, &it.side, &it.number, &it.earliest, &it.latest,
	              &it.low_session, &it.high_session, &it.classes, &it.highest, &is_void);)
		list_push(arena, &all, is_void ? make(arena, db, it.side, it.number) : it);
	bool full;
	for (enum roster_side side = 0; side < ROSTER_SIDES; side++)
		for (int64_t number = last_stored(db, side); find_next(db, side, &number, &full);)
			list_push(arena, &all, make(arena, db, side, number));
	return all;
}

struct text roster_read(struct db *db, const struct roster *roster)
{
	struct text entries = roster->made;
	if (!entries.len)
		db_fetch(db,
		         db_query(db, SQL_ENTRIES,
		                  DB_ARGS(db_int(roster->side), db_int(roster->number))),
		         NULL, &entries);
	return entries;
}

static bool find_due(struct db *db, enum roster_side *side, int64_t *number)
{
	if (db_fetch_one(db, SQL_FIRST_VOID, DB_NO_ARGS, NULL, side, number))
		return true;
	for (*side = 0; *side < ROSTER_SIDES; ++*side) {
		bool full;
		*number = last_stored(db, *side);
		if (find_next(db, *side, number, &full) && full)
			return true;
	}
	return false;
}

bool rosters_are_behind(struct db *db)
{
	enum roster_side side;
	int64_t number;
	return find_due(db, &side, &number);
}

bool rosters_store(struct db *db, int64_t deadline)
{
	enum roster_side side;
	for (int64_t number; find_due(db, &side, &number);) {
		if (clock_steady() >= deadline)
			return true;
		struct arena arena = {0};
		struct roster it = make(&arena, db, side, number);
		db_run(db, SQL_STORE,
		       DB_ARGS(db_int(side), db_int(number), db_int(it.earliest), db_int(it.latest),
		               db_int(it.low_session), db_int(it.high_session), db_int(it.classes),
		               db_int(it.highest), db_blob(it.made)));
		arena_free(&arena);
	}
	return false;
}
