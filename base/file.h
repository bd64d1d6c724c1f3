/*
 * Files and folders.
 *
 * What these functions create is private to the user (0600 or 0700), whatever
 * the umask. Descriptors are closed on exec.
 */
#pragma once

#include "base/buf.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/types.h>

/* open(2), giving -1 and an error on failure. It never blocks, not even on a FIFO. */
int file_open(const char *path, int flags, struct error *err);
/*
 * Creates a new file to write, and holds it for as long as the descriptor is open.
 * So others can tell, by trying to lock it, that its writer has let go or died.
 */
int file_create_held(const char *path, struct error *err);
/* Closes the descriptor unless it is -1, and sets it to -1. */
void file_close(int *fd);

bool file_exists(const char *path);
bool file_is_folder(const char *path);
/* Whether `path` still names the file that is open as `fd`. */
bool file_is_at(int fd, const char *path);
/* A number that changes whenever the file does. Above 0 and below 2^53, so JSON keeps it. */
int64_t file_version(const struct stat *status);

/* Adds at most `most` bytes from one read to `out`. Gives their number, 0 at the end, or -1. */
ssize_t file_read_some(int fd, size_t most, struct buf *out);
/* Reads to the end. More than `limit` bytes are an error. The text ends in an uncounted NUL. */
bool file_read_fd(struct arena *arena, int fd, const char *name, size_t limit, struct text *text,
                  struct error *err);
bool file_read(struct arena *arena, const char *path, size_t limit, struct text *text,
               struct error *err);
/* Maps a file that never shrinks, until the arena is freed. It follows no symbolic link. */
bool file_map(struct arena *arena, const char *path, struct text *text, struct error *err);
/* Reads exactly `len` bytes at `offset`. */
bool file_read_at(int fd, int64_t offset, void *data, size_t len);

/* Writes all of the text, waiting if the descriptor does not block. Sets errno on failure. */
bool file_write_fd(int fd, struct text text);

enum file_durability {
	FILE_CACHED, /* a power cut may empty the file */
	FILE_SYNCED, /* a power cut leaves the old contents or, after the call, the new */
};

/*
 * Replaces a file's contents atomically, creating its folders if need be. A file
 * that exists keeps its mode, and a symbolic link stays a link.
 */
bool file_replace(const char *path, struct text text, enum file_durability durability,
                  struct error *err);
/* Removes the temporary files that killed calls of file_replace() left in a folder. */
void file_remove_leftovers(const char *folder);
/* Puts a file's contents, or the names in a folder, on the disk. A missing one is fine. */
bool file_sync(const char *path, struct error *err);
/* Syncs the folders that lead to a path, any of which may be new. */
bool file_sync_parents(const char *path, struct error *err);
/* Sets the modification time to now. False if the file cannot be reached. */
bool file_touch(const char *path);
/*
 * Sets the modification time a little back, so that the next write changes it. Otherwise a write in
 * the same tick of the file system's clock would not.
 */
bool file_backdate(const char *path);

/* Creates a folder and its missing parents. */
bool file_make_folder(const char *path, struct error *err);
/* The names in a folder, sorted. A folder that does not exist has none. */
bool file_list(struct arena *arena, const char *folder, string_list *names, struct error *err);
/* Removes a file or a whole tree, following no symbolic link. A missing one is fine. */
bool file_remove(const char *path, struct error *err);
/* The bytes that a file or tree takes on disk, following no symbolic link. */
int64_t file_disk_use(const char *path);

/* flock(2) with LOCK_SH or LOCK_EX, trying for at most `patience` milliseconds. */
bool file_lock(int fd, int operation, int64_t patience);

bool file_pipe(int ends[2], struct error *err);
/* Lets the writer of a pipe get this far ahead, where the system can. */
void file_widen_pipe(int fd, size_t size);
/* Whether a read would not wait. False for -1. */
bool file_is_readable(int fd);
