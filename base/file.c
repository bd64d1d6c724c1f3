/*
 * Files and folders, in this order: opening and asking about them, reading, writing and replacing
 * them, making folders, listing and removing, and then locks and pipes.
 */
#include "base/file.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

/* A temporary file is named "PATH.context-mode-RANDOM.tmp", which no other program's is. */
#define TEMPORARY_MARK ".context-mode-"
#define TEMPORARY_END ".tmp"
/* Whoever asks if a file is held locks it for some microseconds. */
#define HOLD_PATIENCE 100

int file_open(const char *path, int flags, struct error *err)
{
	flags |= O_CLOEXEC | O_NONBLOCK;
	int fd = open(path, flags & O_EXCL ? flags : flags & ~O_CREAT, 0600);
	bool created = flags & O_EXCL;
	if (fd < 0 && errno == ENOENT && (flags & O_CREAT)) {
		fd = open(path, flags, 0600);
		created = true;
	}
	if (fd < 0)
		error_fill_errno(err, "cannot %s %s", flags & O_ACCMODE ? "write" : "read", path);
	else if (created)
		fchmod(fd, 0600);
	return fd;
}

int file_create_held(const char *path, struct error *err)
{
	for (;;) {
		int fd = file_open(path, O_WRONLY | O_CREAT | O_EXCL, err);
		if (fd < 0)
			return fd;
		/* Until it is locked it looks abandoned, and may be removed. */
		file_lock(fd, LOCK_SH, HOLD_PATIENCE);
		if (file_exists(path))
			return fd;
		close(fd);
	}
}

void file_close(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

bool file_exists(const char *path)
{
	return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_at(int fd, const char *path)
{
	struct stat open_file;
	struct stat named;
	return fstat(fd, &open_file) == 0 && stat(path, &named) == 0 &&
	       open_file.st_ino == named.st_ino && open_file.st_dev == named.st_dev;
}

int64_t file_version(const struct stat *status)
{
#ifdef __APPLE__
	struct timespec modified = status->st_mtimespec, changed = status->st_ctimespec;
#else
	struct timespec modified = status->st_mtim, changed = status->st_ctim;
#endif
	int64_t facts[] = {status->st_size, modified.tv_sec, modified.tv_nsec, changed.tv_sec,
	                   changed.tv_nsec};
	uint64_t hash = hash_text((struct text){(const char *)facts, sizeof(facts)}, 0);
	return (int64_t)(hash >> 11 | 1);
}

/* After a failed read or write: whether to try again, having waited if that is what it takes. */
static bool may_retry(int fd, short event)
{
	if (errno == EAGAIN)
		return poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1) >= 0 ||
		       errno == EINTR;
	return errno == EINTR;
}

ssize_t file_read_some(int fd, size_t most, struct buf *out)
{
	ssize_t got;
	do
		got = read(fd, buf_reserve(out, most), most);
	while (got < 0 && may_retry(fd, POLLIN));
	out->len += (size_t)MAX(got, 0);
	return got;
}

bool file_read_fd(struct arena *arena, int fd, const char *name, size_t limit, struct text *text,
                  struct error *err)
{
	struct buf all = {.arena = arena};
	struct stat status;
	size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
	ssize_t got = 1;
	while (got > 0 && size <= limit && all.len <= limit) {
		/* A known size is read at once, and its end is confirmed without growing. */
		size_t most = size && all.len <= size ? size + 1 - all.len : MAX(all.len, 4096);
		got = file_read_some(fd, most, &all);
	}
	if (got < 0)
		return error_errno(err, "cannot read %s", name);
	if (got > 0)
		return error_set(err, "cannot read %s: it is over the limit of %zu bytes", name,
		                 limit);
	*text = (struct text){buf_string(&all), all.len};
	return true;
}

bool file_read(struct arena *arena, const char *path, size_t limit, struct text *text,
               struct error *err)
{
	int fd = file_open(path, O_RDONLY, err);
	bool ok = fd >= 0 && file_read_fd(arena, fd, path, limit, text, err);
	file_close(&fd);
	return ok;
}

static void unmap(void *mapped)
{
	munmap((void *)((struct text *)mapped)->data, ((struct text *)mapped)->len);
}

bool file_map(struct arena *arena, const char *path, struct text *text, struct error *err)
{
	struct text *mapped = arena_alloc(arena, sizeof(*mapped));
	int fd = file_open(path, O_RDONLY | O_NOFOLLOW, err);
	if (fd < 0)
		return false;
	off_t size = lseek(fd, 0, SEEK_END);
	void *data = size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0) : NULL;
	bool ok = (size >= 0 && data != MAP_FAILED) || error_errno(err, "cannot read %s", path);
	close(fd);
	if (ok && data) {
		*mapped = (struct text){data, (size_t)size};
		arena_defer(arena, unmap, mapped);
	}
	*text = *mapped;
	return ok;
}

bool file_read_at(int fd, int64_t offset, void *data, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t got = pread(fd, (char *)data + done, len - done, offset + (int64_t)done);
		if (got == 0)
			errno = EIO;
		if (got <= 0 && errno != EINTR)
			return false;
		done += (size_t)MAX(got, 0);
	}
	return true;
}

bool file_write_fd(int fd, struct text text)
{
	while (text.len) {
		ssize_t put = write(fd, text.data, text.len);
		if (put < 0 && !may_retry(fd, POLLOUT))
			return false;
		text = text_from(text, (size_t)MAX(put, 0));
	}
	return true;
}

static bool replace_through(const char *temporary, const char *path, struct text text,
                            enum file_durability durability, struct error *err)
{
	int fd = file_create_held(temporary, err);
	if (fd < 0)
		return error_errno(err, "cannot write %s", path);
	struct stat old;
	bool ok = (stat(path, &old) != 0 || fchmod(fd, old.st_mode & 07777) == 0) &&
	          file_write_fd(fd, text) && (durability == FILE_CACHED || fsync(fd) == 0) &&
	          rename(temporary, path) == 0;
	if (!ok) {
		error_fill_errno(err, "cannot write %s", path);
		unlink(temporary);
	}
	close(fd);
	return ok;
}

bool file_replace(const char *path, struct text text, enum file_durability durability,
                  struct error *err)
{
	struct arena arena = {0};
	path = path_real(&arena, NULL, path);
	const char *temporary = arena_printf(&arena, "%s" TEMPORARY_MARK "%" PRIx64 TEMPORARY_END,
	                                     path, hash_random());
	bool ok = file_make_folder(path_parent(&arena, path), err) &&
	          replace_through(temporary, path, text, durability, err) &&
	          (durability == FILE_CACHED || file_sync_parents(path, err));
	arena_free(&arena);
	return ok;
}

/* Removes a file of file_create_held(), unless it is still held. */
static void remove_abandoned(const char *path)
{
	struct error ignored;
	int fd = file_open(path, O_RDONLY | O_NOFOLLOW, &ignored);
	if (fd >= 0 && file_lock(fd, LOCK_EX, 0))
		unlink(path);
	file_close(&fd);
}

void file_remove_leftovers(const char *folder)
{
	struct arena arena = {0};
	struct error ignored;
	string_list names;
	file_list(&arena, folder, &names, &ignored);
	list_each (name, &names)
		if (strstr(*name, TEMPORARY_MARK) && text_ends_with(text_of(*name), TEMPORARY_END))
			remove_abandoned(path_join(&arena, folder, *name));
	arena_free(&arena);
}

bool file_sync(const char *path, struct error *err)
{
	int fd = file_open(path, O_RDONLY, err);
	if (fd < 0)
		return err->kind == ERROR_MISSING;
	/* These two say that the file system has no way to sync it. */
	bool ok = fsync(fd) == 0 || errno == EINVAL || errno == EROFS ||
	          error_errno(err, "cannot sync %s", path);
	close(fd);
	return ok;
}

bool file_sync_parents(const char *path, struct error *err)
{
	struct arena arena = {0};
	bool ok = true;
	for (const char *folder = path_parent(&arena, path);
	     ok && strcmp(folder, path) != 0 && access(folder, R_OK | W_OK) == 0;
	     folder = path_parent(&arena, folder)) {
		ok = file_sync(folder, err);
		path = folder;
	}
	arena_free(&arena);
	return ok;
}

bool file_touch(const char *path)
{
	return utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW) == 0;
}

bool file_backdate(const char *path)
{
	struct stat status;
	if (lstat(path, &status) != 0)
		return false;
	const struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
	                                 clock_timespec(clock_modified(&status) - 1)};
	return utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW) == 0;
}

bool file_make_folder(const char *path, struct error *err)
{
	if (file_is_folder(path))
		return true;
	struct arena arena = {0};
	const char *parent = path_parent(&arena, path);
	bool ok = strcmp(parent, path) == 0 || file_exists(parent) || file_make_folder(parent, err);
	arena_free(&arena);
	if (!ok)
		return false;
	if (mkdir(path, 0700) == 0)
		chmod(path, 0700);
	else if (errno != EEXIST || !file_is_folder(path))
		return error_errno(err, "cannot create %s", path);
	return true;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool file_list(struct arena *arena, const char *folder, string_list *names, struct error *err)
{
	*names = (string_list){0};
	DIR *dir = opendir(folder);
	if (!dir)
		return errno == ENOENT || error_errno(err, "cannot read %s", folder);
	for (struct dirent *entry; errno = 0, (entry = readdir(dir));)
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			list_push(arena, names, arena_string(arena, text_of(entry->d_name)));
	bool ok = errno == 0 || error_errno(err, "cannot read %s", folder);
	closedir(dir);
	if (names->len)
		qsort(names->items, names->len, sizeof(*names->items), compare_names);
	return ok;
}

bool file_remove(const char *path, struct error *err)
{
	struct arena arena = {0};
	struct stat status;
	string_list names = {0};
	bool ok = lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) ||
	          file_list(&arena, path, &names, err);
	list_each (name, &names)
		ok = ok && file_remove(path_join(&arena, path, *name), err);
	arena_free(&arena);
	return ok &&
	       (remove(path) == 0 || errno == ENOENT || error_errno(err, "cannot remove %s", path));
}

int64_t file_disk_use(const char *path)
{
	struct stat status;
	if (lstat(path, &status) != 0)
		return 0;
	struct arena arena = {0};
	struct error ignored;
	string_list names = {0};
	int64_t bytes = (int64_t)status.st_blocks * 512;
	if (S_ISDIR(status.st_mode))
		file_list(&arena, path, &names, &ignored);
	list_each (name, &names)
		bytes += file_disk_use(path_join(&arena, path, *name));
	arena_free(&arena);
	return bytes;
}

bool file_lock(int fd, int operation, int64_t patience)
{
	int64_t deadline = clock_steady() + patience;
	while (flock(fd, operation | LOCK_NB) != 0) {
		if ((errno != EWOULDBLOCK && errno != EINTR) || clock_steady() >= deadline)
			return false;
		clock_sleep(1);
	}
	return true;
}

bool file_pipe(int ends[2], struct error *err)
{
#ifdef __APPLE__
	bool ok = pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
	          fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#else
	bool ok = pipe2(ends, O_CLOEXEC) == 0;
#endif
	return ok || error_errno(err, "cannot make a pipe");
}

void file_widen_pipe(int fd, size_t size)
{
#ifdef F_SETPIPE_SZ
	fcntl(fd, F_SETPIPE_SZ, (int)size);
#else
	(void)fd, (void)size;
#endif
}

bool file_is_readable(int fd)
{
	return fd >= 0 && poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) > 0;
}
