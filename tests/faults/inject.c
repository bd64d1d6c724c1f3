/*
 * A library that tests preload into one of our programs, to break it at a chosen point.
 * It needs glibc. The program's children run without it.
 *
 * A point is a call that changes a file, or with FAULT=starve an allocation.
 *
 *	FAULT_AT=N        the point at which FAULT happens, counted from 1
 *	FAULT=kill        SIGKILL before the call
 *	FAULT=tear        SIGKILL after half of a write, or after the whole of any other call
 *	FAULT=stop        SIGSTOP before the call
 *	FAULT=fail        the call fails with EIO
 *	FAULT=fill        half of a write is done, and all that needs space then fails with ENOSPC
 *	FAULT=starve      the allocation fails
 *	FAULT_TRACE=FILE  gets a line for each point: the call and its paths, between tabs
 *	FAULT_CLOCK=N     sets the wall clock N seconds ahead
 *	FAULT_SLOW=N      puts the steady clock N seconds on each time that it is read
 */
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Our functions have libc's names, and reach its allocator by the second names that it has. */
/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*,*-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum fault {
	NONE,
	KILL,
	TEAR,
	STOP,
	FAIL,
	FILL,
	STARVE,
	FAULTS
};

static enum fault fault;
static long fault_at;
static long clock_shift;
static long slowness;
static int trace = -1;
static atomic_long points;

static long number_in(const char *variable)
{
	const char *value = getenv(variable);
	return value ? strtol(value, NULL, 10) : 0;
}

__attribute__((constructor)) static void begin(void)
{
	static const char *const names[] = {"", "kill", "tear", "stop", "fail", "fill", "starve"};
	const char *name = getenv("FAULT");
	const char *path = getenv("FAULT_TRACE");
	unsetenv("LD_PRELOAD");
	fault_at = number_in("FAULT_AT");
	clock_shift = number_in("FAULT_CLOCK");
	slowness = number_in("FAULT_SLOW");
	if (path)
		trace = openat(AT_FDCWD, path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
	for (enum fault each = NONE; name && each < FAULTS; each++)
		if (strcmp(name, names[each]) == 0)
			fault = each;
}

static long count_point(const char *call, const char *path, const char *second)
{
	char line[2 * PATH_MAX + 32];
	if (trace >= 0)
		syscall(SYS_write, trace, line,
		        (size_t)snprintf(line, sizeof(line), "%s\t%s\t%s\n", call, path, second));
	return ++points;
}

/* What is to happen at this call. FAIL means that errno is set and the call is not to be made. */
static enum fault meet(const char *call, const char *path, const char *second)
{
	if (fault == STARVE)
		return NONE;
	long point = count_point(call, path, second);
	bool writes = strcmp(call, "write") == 0;
	bool grows = writes || strcmp(call, "create") == 0 || strcmp(call, "mkdir") == 0;
	if (fault == FILL && fault_at && grows && point >= fault_at + writes) {
		errno = ENOSPC;
		return FAIL;
	}
	if (point != fault_at)
		return NONE;
	if (fault == KILL || fault == STOP)
		kill(getpid(), fault == KILL ? SIGKILL : SIGSTOP);
	if (fault == FAIL)
		errno = EIO;
	return fault;
}

/* Pipes and terminals are no points. */
static enum fault meet_open_file(const char *call, int fd)
{
	char link[32];
	char path[PATH_MAX] = "";
	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	struct stat status;
	bool is_file = fstat(fd, &status) == 0 &&
	               (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) &&
	               readlink(link, path, sizeof(path) - 1) > 0;
	return is_file ? meet(call, path, "") : NONE;
}

static long after(enum fault met, long result)
{
	if (met == TEAR)
		kill(getpid(), SIGKILL);
	return result;
}

static size_t share(enum fault met, size_t size)
{
	return met == TEAR || met == FILL ? (size + 1) / 2 : size;
}

/* The body of a function that is a point. */
#define POINT(meeting, call)                                                                       \
	enum fault met = (meeting);                                                                \
	return met == FAIL ? -1 : (__typeof__(call))after(met, (call))

ssize_t write(int fd, const void *data, size_t size)
{
	POINT(meet_open_file("write", fd), REAL(write)(fd, data, share(met, size)));
}

ssize_t pwrite64(int fd, const void *data, size_t size, off64_t at)
{
	POINT(meet_open_file("write", fd), REAL(pwrite64)(fd, data, share(met, size), at));
}

int ftruncate(int fd, off_t size)
{
	POINT(meet_open_file("truncate", fd), REAL(ftruncate)(fd, size));
}

int ftruncate64(int fd, off64_t size)
{
	POINT(meet_open_file("truncate", fd), REAL(ftruncate64)(fd, size));
}

/* No test cuts the power, so the disk is spared the sync itself. */
int fsync(int fd)
{
	POINT(meet_open_file("sync", fd), 0);
}

int fdatasync(int fd)
{
	return fsync(fd);
}

int rename(const char *from, const char *to)
{
	POINT(meet("rename", from, to), REAL(rename)(from, to));
}

int unlink(const char *path)
{
	POINT(meet("unlink", path, ""), REAL(unlink)(path));
}

int remove(const char *path)
{
	POINT(meet("unlink", path, ""), REAL(remove)(path));
}

int rmdir(const char *path)
{
	POINT(meet("unlink", path, ""), REAL(rmdir)(path));
}

int mkdir(const char *path, mode_t mode)
{
	POINT(meet("mkdir", path, ""), REAL(mkdir)(path, mode));
}

static int open_with(const char *path, int flags, va_list rest)
{
	mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
	bool creates = (flags & O_CREAT) && access(path, F_OK) != 0;
	POINT(creates ? meet("create", path, "") : NONE, openat(AT_FDCWD, path, flags, mode));
}

int open(const char *path, int flags, ...)
{
	va_list rest;
	va_start(rest, flags);
	int fd = open_with(path, flags, rest);
	va_end(rest);
	return fd;
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

static bool starves(void)
{
	if (fault != STARVE || count_point("allocate", "", "") != fault_at)
		return false;
	errno = ENOMEM;
	return true;
}

void *malloc(size_t size)
{
	return starves() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
	return starves() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
	return starves() ? NULL : __libc_realloc(memory, size);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
	static atomic_long readings;
	int result = (int)syscall(SYS_clock_gettime, clock, time);
	if (clock == CLOCK_REALTIME)
		time->tv_sec += clock_shift;
	else if (clock == CLOCK_MONOTONIC)
		time->tv_sec += slowness * readings++;
	return result;
}

/* The kernel would stamp the file by its own clock. */
int utimensat(int folder, const char *path, const struct timespec times[2], int flags)
{
	struct timespec now[2];
	clock_gettime(CLOCK_REALTIME, &now[0]);
	now[1] = now[0];
	return REAL(utimensat)(folder, path, times ? times : now, flags);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*,*-inconsistent-declaration-parameter-name) */
