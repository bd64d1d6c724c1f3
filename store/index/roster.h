/*
 * Rosters: for each run of 1,024 events or items, the passages that they own, and for each of those
 * what a filter asks about its owner. Reading them is far quicker than looking up each owner.
 *
 * They only repeat what the tables say. Triggers void one when an owner goes or changes, and one
 * that is void or not yet stored is made as it is read. Errors stick: see db.h.
 */
#pragma once

#include "store/db.h"

#define ROSTER_SIZE 1024

/* The numbers are stored. */
enum roster_side {
	ROSTER_EVENTS,
	ROSTER_ITEMS,
	ROSTER_SIDES,
};

/* An owner's class is twice its event's kind, plus 1 if that failed. An item may have no event. */
#define ROSTER_NO_EVENT 30
/* Of an output whose event may yet come. */
#define ROSTER_ANY_CLASS 31

struct roster {
	enum roster_side side;
	int64_t number; /* its owners' ids, divided by ROSTER_SIZE */
	int64_t earliest, latest;
	int64_t low_session, high_session;
	int64_t classes;  /* a bit for each */
	int64_t highest;  /* passage */
	struct text made; /* its entries, unless they are stored */
};

typedef LIST(struct roster) roster_list;

/* All of them, as far as the index has got. */
roster_list rosters_list(struct arena *arena, struct db *db);

/* The owners of one class in one session, oldest first, an entry for each of their documents. */
struct roster_group {
	int64_t class;
	int64_t session;
	struct text rest;
	/* The entry that was read last. */
	int64_t time;
	int64_t first; /* passage */
	int64_t count;
};

/* The result lasts until the next call. */
struct text roster_read(struct db *db, const struct roster *roster);
/* Takes a group off what roster_read() gave. */
bool roster_next_group(const struct roster *roster, struct text *rest, struct roster_group *group);

/* Seven bits to a byte, the lowest first. */
static inline uint64_t roster_take_number(struct text *rest)
{
	uint64_t number = 0;
	for (unsigned shift = 0; rest->len; shift += 7) {
		unsigned char byte = (unsigned char)*rest->data++;
		rest->len--;
		number |= (uint64_t)(byte & 0x7f) << (shift & 63);
		if (byte < 0x80)
			break;
	}
	return number;
}

/*
 * An entry is the time since the last, and the step to its first passage. Below the step's size are
 * a bit for a step back and a bit for more passages than one, whose count then follows.
 */
static inline bool roster_next_entry(struct roster_group *group)
{
	if (!group->rest.len)
		return false;
	group->time = (int64_t)((uint64_t)group->time + roster_take_number(&group->rest));
	uint64_t step = roster_take_number(&group->rest);
	group->first = (uint32_t)((uint64_t)group->first + (step & 2 ? -(step >> 2) : step >> 2));
	group->count = step & 1 ? (uint32_t)roster_take_number(&group->rest) : 1;
	return true;
}

/* Whether a full roster is void, or not yet stored. */
bool rosters_are_behind(struct db *db);
/* Stores those until the deadline. The index must have every document. True if more are left. */
bool rosters_store(struct db *db, int64_t deadline);
