#include "store/joined.h"

#include "base/bytes.h"
#include "base/clock.h"
#include "store/insert.h"
#include "store/joined.sql.h"
#include "store/texts.h"

/* The brief and most searches read younger texts, which unpack sooner alone. */
#define AGE (7 * DAY_MS)
/* A longer text gains little from its neighbours. */
#define TEXT_MAX (BLOCK_SIZE / 2)
/* Before each text: how far its id is from the block's, and its size. */
#define DISTANCE_WIDTH 4
#define LENGTH_WIDTH 2
#define ENTRY_HEADER (DISTANCE_WIDTH + LENGTH_WIDTH)
/* A walk through the log meets new texts in order, and repeated ones in a few other blocks. */
#define CACHED 8

struct joined_block {
	int64_t id;
	int64_t last;
	int64_t count;
	struct buf entries;
};

struct joined_cache {
	struct joined_block blocks[CACHED];
};

static bool next_entry(struct text *rest, int64_t block, int64_t *id, struct text *text)
{
	if (rest->len < ENTRY_HEADER)
		return false;
	size_t size = bytes_get(rest->data + DISTANCE_WIDTH, LENGTH_WIDTH);
	*id = (int64_t)((uint64_t)block + bytes_get(rest->data, DISTANCE_WIDTH));
	*text = text_slice(*rest, ENTRY_HEADER, ENTRY_HEADER + size);
	*rest = text_from(*rest, ENTRY_HEADER + size);
	return true;
}

static void add_entry(struct joined_block *block, int64_t id, struct text text)
{
	char header[ENTRY_HEADER];
	bytes_put(header, DISTANCE_WIDTH, (uint64_t)(id - block->id));
	bytes_put(header + DISTANCE_WIDTH, LENGTH_WIDTH, text.len);
	buf_add(&block->entries, (struct text){header, sizeof(header)});
	buf_add(&block->entries, text);
	block->last = id;
	block->count++;
}

static void put_block(struct arena *arena, struct db *db, const struct joined_block *block)
{
	struct buf row = {.arena = arena};
	if (block->count == 0) {
		db_run(db, SQL_REMOVE, DB_ARGS(db_int(block->id)));
		return;
	}
	block_pack(&row, buf_text(&block->entries), BLOCK_FOR_GOOD);
	db_run(db, SQL_PUT,
	       DB_ARGS(db_int(block->id), db_int(block->last), db_int(block->count),
	               db_blob(text_from(buf_text(&row), BLOCK_HEADER_SIZE))));
}

/* The id of the block that would hold a text, or 0. */
static int64_t block_around(struct db *db, int64_t text)
{
	int64_t id, last;
	bool found = db_fetch_one(db, SQL_AROUND, DB_ARGS(db_int(text)), NULL, &id, &last);
	return found && text <= last ? id : 0;
}

static void load_block(struct db *db, int64_t id, struct joined_block *block)
{
	struct row *row = db_query(db, SQL_BLOCK, DB_ARGS(db_int(id)));
	struct text packed;
	block->id = id;
	block->entries.len = 0;
	if (db_fetch(db, row, NULL, &packed) && !block_unpack(packed, &block->entries))
		db_damaged(db, "a stored text");
	db_done(row);
}

static bool copy_entry(const struct joined_block *block, int64_t wanted, struct buf *out)
{
	struct text rest = buf_text(&block->entries);
	struct text text;
	for (int64_t id; next_entry(&rest, block->id, &id, &text) && id <= wanted;)
		if (id == wanted) {
			buf_add(out, text);
			return true;
		}
	return false;
}

/* An id always names the same text, so what the cache has of it is never out of date. */
bool joined_read(struct db *db, int64_t text, struct buf *out)
{
	int64_t id = block_around(db, text);
	if (!id)
		return false;
	if (!db->joined)
		db->joined = arena_alloc(db->arena, sizeof(*db->joined));
	struct joined_block *block = &db->joined->blocks[(uint64_t)id % CACHED];
	if (block->id == id && copy_entry(block, text, out))
		return true;
	block->entries.arena = db->arena;
	load_block(db, id, block);
	return copy_entry(block, text, out);
}

static void drop_removed(struct db *db, int64_t block)
{
	struct arena arena = {0};
	struct joined_block old = {.entries.arena = &arena};
	struct joined_block kept = {.id = block, .entries.arena = &arena};
	load_block(db, block, &old);
	struct text rest = buf_text(&old.entries);
	struct text text;
	for (int64_t id; next_entry(&rest, block, &id, &text);)
		if (texts_has(db, id))
			add_entry(&kept, id, text);
	if (kept.entries.len < old.entries.len)
		put_block(&arena, db, &kept);
	arena_free(&arena);
}

void joined_remove(struct db *db, const int_list *texts)
{
	int64_t done = 0;
	list_each (text, texts) {
		int64_t block = block_around(db, *text);
		if (block > done)
			drop_removed(db, done = block);
	}
}

/* The next texts that fill a block. False if the old ones run out first. */
static bool choose(struct arena *arena, struct db *db, int64_t now, int_list *chosen)
{
	struct row *row = db_query(db, SQL_CANDIDATES, DB_ARGS(db_int(TEXT_MAX)));
	size_t filled = 0;
	for (int64_t id, size, time; db_fetch(db, row, NULL, &id, &size, &time);) {
		/* A time far ahead came from a wrong clock, and must not hold up all later texts.
		 */
		if (time > now - AGE && time < now + AGE)
			break;
		filled += ENTRY_HEADER + (size_t)size;
		if (filled > BLOCK_SIZE)
			break;
		list_push(arena, chosen, id);
	}
	db_done(row);
	return filled > BLOCK_SIZE && chosen->len;
}

static bool join_next(struct db *db, int64_t now)
{
	struct arena arena = {0};
	int_list chosen = {0};
	bool full = choose(&arena, db, now, &chosen);
	if (full) {
		struct joined_block block = {.id = chosen.items[0], .entries.arena = &arena};
		list_each (id, &chosen) {
			struct buf text = {.arena = &arena};
			if (!texts_read_block(db, *id, 0, &text))
				db_damaged(db, "a stored text");
			add_entry(&block, *id, buf_text(&text));
			texts_remove_blocks(db, *id);
		}
		put_block(&arena, db, &block);
	}
	arena_free(&arena);
	return full;
}

bool joined_update(struct store *store, int64_t now, struct error *err)
{
	db_begin(&store->db, DB_WRITE);
	int64_t turn_end = clock_steady() + STORE_TURN;
	bool ok = true;
	while (ok && join_next(&store->db, now))
		ok = insert_pass_turn(store, DB_WRITE, &turn_end, err);
	struct error later;
	return insert_commit(store, ok ? err : &later) && ok;
}

void joined_split_all(struct db *db)
{
	struct arena arena = {0};
	struct buf entries = {.arena = &arena};
	struct row *row = db_query(db, SQL_ALL_BLOCKS, DB_NO_ARGS);
	struct text packed, text;
	for (int64_t block, id; db_fetch(db, row, NULL, &block, &packed); entries.len = 0) {
		block_unpack(packed, &entries);
		for (struct text rest = buf_text(&entries); next_entry(&rest, block, &id, &text);)
			texts_put_short(db, id, text);
	}
	db_run(db, SQL_REMOVE_ALL, DB_NO_ARGS);
	arena_free(&arena);
}
