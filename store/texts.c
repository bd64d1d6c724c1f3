#include "store/texts.h"

#include "base/file.h"
#include "store/index/index.h"
#include "store/joined.h"
#include "store/journal.h"
#include "store/texts.sql.h"

#include <string.h>

_Static_assert(BODY_MAX <= BLOCKS_PER_TEXT * BLOCK_SIZE, "a block's number fits in its id");

static struct db_value block_id(int64_t text, int64_t number)
{
	return db_int((uint64_t)text * BLOCKS_PER_TEXT + (uint64_t)number);
}

static int64_t count_blocks(int64_t size)
{
	return (MIN(size, BODY_MAX) + (int64_t)BLOCK_SIZE - 1) / (int64_t)BLOCK_SIZE;
}

void texts_remove_blocks(struct db *db, int64_t id)
{
	db_run(db, SQL_REMOVE_BLOCKS, DB_ARGS(block_id(id, 0), block_id(id, BLOCKS_PER_TEXT)));
}

static void remove_text(struct db *db, int64_t id)
{
	texts_remove_blocks(db, id);
	db_run(db, SQL_REMOVE_TEXT, DB_ARGS(db_int(id)));
}

/* How much of a text has been stored. */
struct stored_part {
	int64_t id;
	int64_t blocks;
	int64_t size;
	int64_t newlines;
};

/* Stores the whole blocks that `row` starts with, and takes them off it. */
static void add_blocks(struct db *db, struct text *row, struct stored_part *done)
{
	struct block block;
	while (done->blocks < BLOCKS_PER_TEXT && block_next(row, &block)) {
		done->size += (int64_t)block.size;
		done->newlines += (int64_t)block.newlines;
		db_run(db, SQL_ADD_BLOCK,
		       DB_ARGS(block_id(done->id, done->blocks++), db_int(done->newlines),
		               db_blob(block.packed)));
	}
}

/* Likewise for a row in memory, which may be one block that is not compressed yet. */
static void add_row(struct db *db, struct text row, struct stored_part *done)
{
	struct arena arena = {0};
	struct buf packed = {.arena = &arena};
	struct text rest = row;
	struct block first;
	if (block_next(&rest, &first) && rest.len == 0 && block_unwrap(&first).len) {
		block_pack(&packed, block_unwrap(&first), BLOCK_QUICK);
		row = buf_text(&packed);
	}
	add_blocks(db, &row, done);
	arena_free(&arena);
}

void texts_put_short(struct db *db, int64_t id, struct text text)
{
	struct arena arena = {0};
	struct buf row = {.arena = &arena};
	block_wrap(&row, text);
	add_row(db, buf_text(&row), &(struct stored_part){.id = id});
	arena_free(&arena);
}

static void add_attachment(struct store *store, struct text name, struct stored_part *done)
{
	struct arena arena = {0};
	struct buf buffer = {.arena = &arena};
	struct error err = {.kind = ERROR_MISSING};
	const char *path = journal_attachment(&arena, &store->project, name);
	int fd = path ? file_open(path, O_RDONLY | O_NOFOLLOW, &err) : -1;
	ssize_t got = 0;
	while (fd >= 0 && buffer.len < BLOCK_PACKED_MAX &&
	       (got = file_read_some(fd, 8 * BLOCK_SIZE, &buffer)) > 0) {
		struct text row = buf_text(&buffer);
		add_blocks(&store->db, &row, done);
		buf_drop(&buffer, buffer.len - row.len);
	}
	if (got < 0)
		error_fill_errno(&err, "cannot read %s", path);
	if (err.kind != ERROR_MISSING)
		db_fail(&store->db, &err);
	file_close(&fd);
	arena_free(&arena);
}

int64_t texts_add(struct store *store, const struct body *body)
{
	struct db *db = &store->db;
	struct text hash = hash_bytes(&body->hash);
	int64_t known = body->size ? db_value(db, SQL_FIND_TEXT, DB_ARGS(db_blob(hash))) : 0;
	if (known || body->size == 0)
		return known;

	struct stored_part done = {0};
	done.id = db_insert(
		db, SQL_ADD_TEXT,
		DB_ARGS(db_blob(hash), db_int(body->size), db_int(body->lines), db_int(body->cut)));
	if (body->attachment.len)
		add_attachment(store, body->attachment, &done);
	else
		add_row(db, body->blocks, &done);
	if (done.size == body->size && done.blocks == count_blocks(body->size))
		return done.id;
	remove_text(db, done.id);
	return 0;
}

void texts_collect(struct store *store)
{
	struct arena arena = {0};
	struct db *db = &store->db;
	int_list orphans = {0};
	struct row *row = db_query(db, SQL_ORPHANS, DB_NO_ARGS);
	for (int64_t id; db_fetch(db, row, NULL, &id);)
		list_push(&arena, &orphans, id);
	index_forget(store);
	list_each (id, &orphans)
		remove_text(db, *id);
	joined_remove(db, &orphans);
	db_run(db, SQL_CLEAR_LOOSE, DB_NO_ARGS);
	arena_free(&arena);
}

bool texts_has(struct db *db, int64_t id)
{
	return db_value(db, SQL_HAS_TEXT, DB_ARGS(db_int(id)));
}

/* Sets `found` if the block has a row, whether or not that can be unpacked. */
static bool unpack(struct db *db, int64_t id, int64_t number, bool *found, struct buf *out)
{
	if (number >= BLOCKS_PER_TEXT)
		return false;
	struct row *row = db_query(db, SQL_BLOCK, DB_ARGS(block_id(id, number)));
	int64_t newlines;
	struct text packed;
	*found = db_fetch(db, row, NULL, &newlines, &packed);
	bool ok = *found && block_unpack(packed, out);
	db_done(row);
	return ok;
}

bool texts_try_block(struct db *db, int64_t id, int64_t number, struct buf *out)
{
	return unpack(db, id, number, &(bool){false}, out);
}

bool texts_read_block(struct db *db, int64_t id, int64_t number, struct buf *out)
{
	bool found = false;
	bool ok = unpack(db, id, number, &found, out);
	if (found && !ok)
		db_damaged(db, "a stored text");
	return ok || (!found && number == 0 && joined_read(db, id, out));
}

void texts_read(struct db *db, int64_t id, int64_t start, size_t len, struct buf *out)
{
	size_t before = out->len;
	size_t skip = (size_t)start % BLOCK_SIZE;
	for (int64_t number = start / (int64_t)BLOCK_SIZE; out->len - before < skip + len;
	     number++) {
		size_t had = out->len;
		if (!texts_read_block(db, id, number, out) || out->len - had < BLOCK_SIZE)
			break;
	}
	struct text wanted = text_slice(text_from(buf_text(out), before), skip, skip + len);
	if (wanted.len && skip)
		memmove(out->data + before, wanted.data, wanted.len);
	out->len = before + wanted.len;
}

struct text texts_head(struct arena *arena, struct db *db, int64_t id, size_t limit)
{
	struct buf text = {.arena = arena};
	if (id)
		texts_read(db, id, 0, limit + 1, &text);
	return text_head(buf_text(&text), limit);
}

int64_t texts_line_start(struct db *db, int64_t id, int64_t line)
{
	int64_t size = texts_body(NULL, db, id).size;
	if (line <= 1)
		return 0;
	/* The first block by whose end the line before has ended, or else the last. */
	int64_t low = 0;
	for (int64_t high = count_blocks(size) - 1; low < high;) {
		int64_t middle = (low + high) / 2;
		if (db_value(db, SQL_BLOCK_NEWLINES, DB_ARGS(block_id(id, middle))) >= line - 1)
			high = middle;
		else
			low = middle + 1;
	}
	struct arena arena = {0};
	struct buf block = {.arena = &arena};
	int64_t ended = low ? db_value(db, SQL_BLOCK_NEWLINES, DB_ARGS(block_id(id, low - 1))) : 0;
	texts_read_block(db, id, low, &block);
	struct text rest = buf_text(&block);
	for (struct text part; ended < line - 1 && text_split(&rest, '\n', &part);)
		ended++;
	int64_t start = low * (int64_t)BLOCK_SIZE + (int64_t)(block.len - rest.len);
	arena_free(&arena);
	return MIN(start, size);
}

static struct text read_packed(struct arena *arena, struct db *db, int64_t id, int64_t size)
{
	struct buf blocks = {.arena = arena};
	struct buf joined = {.arena = arena};
	if (joined_read(db, id, &joined)) {
		block_wrap(&blocks, buf_text(&joined));
		return buf_text(&blocks);
	}
	int64_t newlines = 0;
	for (int64_t number = 0; number < count_blocks(size); number++) {
		struct row *row = db_query(db, SQL_BLOCK, DB_ARGS(block_id(id, number)));
		int64_t to_its_end;
		struct text packed;
		if (!db_fetch(db, row, NULL, &to_its_end, &packed)) {
			db_damaged(db, "a stored text");
			break;
		}
		block_append(
			&blocks,
			&(struct block){MIN((size_t)size - (size_t)number * BLOCK_SIZE, BLOCK_SIZE),
		                        (size_t)(to_its_end - newlines), packed});
		newlines = to_its_end;
		db_done(row);
	}
	return buf_text(&blocks);
}

struct body texts_body(struct arena *arena, struct db *db, int64_t id)
{
	struct body body = {0};
	if (!id)
		return body;
	struct row *row = db_query(db, SQL_TEXT, DB_ARGS(db_int(id)));
	struct text hash;
	if (db_fetch(db, row, NULL, &hash, &body.size, &body.lines, &body.cut) &&
	    hash.len == sizeof(body.hash.bytes)) {
		memcpy(body.hash.bytes, hash.data, hash.len);
	} else {
		body = (struct body){0};
		db_damaged(db, "a stored text");
	}
	db_done(row);
	if (arena)
		body.blocks = read_packed(arena, db, id, body.size);
	return body;
}
