#include "store/room.h"

#include "base/disk.h"
#include "base/file.h"
#include "base/units.h"
#include "store/room.sql.h"

/* For the files beside the database, and a transaction that changes little. */
#define MARGIN (INT64_C(256) << 10)
/* A rewrite holds the database, its copy and the WAL at once, and the index adds to each. */
#define COPIES 4

/* In SQLite's file format: where the header names the first trunk page of the free list. */
#define FIRST_TRUNK_AT 32
/* A trunk page is a row of numbers: the next trunk, how many free pages follow, and those. */
#define NUMBER_SIZE INT64_C(4)

bool room_is_short(const struct project *project)
{
	return disk_room(project->folder) < COPIES * file_disk_use(project->folder) + MARGIN;
}

/* -1 if it cannot be read. */
static int64_t number_at(int fd, int64_t offset)
{
	unsigned char bytes[NUMBER_SIZE];
	if (!file_read_at(fd, offset, bytes, sizeof(bytes)))
		return -1;
	return (int64_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

struct page_counts {
	int64_t size; /* of one */
	int64_t all;
	int64_t free;
};

/* The free pages whose contents mean nothing. None, unless the list adds up. */
static int_list list_free_pages(struct arena *arena, int fd, struct page_counts pages)
{
	int_list leaves = {0};
	int64_t left = pages.free;
	int64_t trunk = number_at(fd, FIRST_TRUNK_AT);
	while (trunk > 1 && trunk <= pages.all && left-- > 0) {
		int64_t start = (trunk - 1) * pages.size;
		int64_t count = number_at(fd, start + NUMBER_SIZE);
		if (count < 0 || count > pages.size / NUMBER_SIZE - 2)
			return (int_list){0};
		for (int64_t i = 0; i < count; i++, left--) {
			int64_t leaf = number_at(fd, start + (2 + i) * NUMBER_SIZE);
			if (leaf <= 1 || leaf > pages.all)
				return (int_list){0};
			list_push(arena, &leaves, leaf);
		}
		trunk = number_at(fd, start);
	}
	return trunk == 0 && left == 0 ? leaves : (int_list){0};
}

/* The caller keeps writers out. With an empty WAL, the file is then what every reader sees. */
static void release_free_pages(const struct db *db, struct page_counts pages)
{
	struct arena arena = {0};
	struct stat wal;
	int fd = disk_borrow(&arena, db->path);
	int_list leaves = {0};
	if (fd >= 0 && lstat(arena_printf(&arena, "%s-wal", db->path), &wal) == 0 && !wal.st_size)
		leaves = list_free_pages(&arena, fd, pages);
	list_each (leaf, &leaves)
		if (!disk_release(fd, (*leaf - 1) * pages.size, pages.size))
			break;
	arena_free(&arena);
}

static bool release(struct db *db, struct page_counts *pages, struct error *err)
{
	sqlite3_wal_checkpoint_v2(db->sqlite, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
	db_begin(db, DB_WRITE);
	if (db_fetch_one(db, SQL_PAGES, DB_NO_ARGS, NULL, &pages->size, &pages->all, &pages->free))
		release_free_pages(db, *pages);
	return db_commit(db, err);
}

bool room_release(struct store *store, struct error *err)
{
	return release(&store->db, &(struct page_counts){0}, err);
}

bool room_make(struct store *store, struct error *err)
{
	struct db *db = &store->db;
	struct page_counts pages = {0};
	if (!release(db, &pages, err))
		return false;
	/* What stays goes to the WAL, and from there into the file, where it may fill holes. */
	int64_t used = pages.all - pages.free;
	int64_t need = (used + used / 8 + MIN(used, pages.free)) * pages.size + MARGIN;
	return disk_room(store->project.folder) >= need ||
	       error_set(err, "rewriting %s takes %s of free space", db->path,
	                 units_size(&store->arena, need));
}

bool room_after_failure(const struct project *project, struct store *store, struct error *err)
{
	if (err->kind != ERROR_FAILED || !room_is_short(project))
		return false;
	if (store && store->db.sqlite)
		sqlite3_wal_checkpoint_v2(store->db.sqlite, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL,
		                          NULL);
	struct error cause = *err;
	return error_set(
		err,
		"%s. The disk is full: free some space, or empty a whole project with "
		"`context-mode purge --project KEY`, which needs none (`context-mode projects` "
		"gives keys and sizes)",
		cause.message);
}
