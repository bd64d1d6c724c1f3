/*
 * The jail: stand-ins for the C library's functions that take a path or start something. A path
 * outside the scratch folder does not exist. That folder holds no symbolic link.
 */
#include "tests/fuzz/fuzz.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const char *_Atomic jail;

void jail_set(const char *folder)
{
	jail = folder;
}

/* The product spells its own paths in full, so no relative one is needed, and no "..". */
static bool admits(const char *path)
{
	const char *folder = jail;
	size_t len = folder ? strlen(folder) : 0;
	if (!folder || (strncmp(path, folder, len) == 0 && (!path[len] || path[len] == '/') &&
	                !strstr(path, "..")))
		return true;
	errno = ENOENT;
	return false;
}

#define CONFINE(type, name, parameters, arguments, allowed, refusal)                               \
	REPLACE(name);                                                                             \
	type stand_in_##name parameters                                                            \
	{                                                                                          \
		return (allowed) ? real_##name arguments : (refusal);                              \
	}

// clang-format off
CONFINE(int, access, (const char *path, int mode), (path, mode), admits(path), -1)
CONFINE(int, chmod, (const char *path, mode_t mode), (path, mode), admits(path), -1)
CONFINE(int, lstat, (const char *path, struct stat *out), (path, out), admits(path), -1)
CONFINE(int, mkdir, (const char *path, mode_t mode), (path, mode), admits(path), -1)
CONFINE(char *, mkdtemp, (char *path), (path), admits(path), NULL)
CONFINE(DIR *, opendir, (const char *path), (path), admits(path), NULL)
CONFINE(ssize_t, readlink, (const char *path, char *out, size_t len), (path, out, len),
        admits(path), -1)
CONFINE(char *, realpath, (const char *path, char *out), (path, out),
        strcmp(path, "/") == 0 || admits(path), NULL)
CONFINE(int, remove, (const char *path), (path), admits(path), -1)
CONFINE(int, rename, (const char *from, const char *to), (from, to),
        admits(from) && admits(to), -1)
CONFINE(int, link, (const char *from, const char *to), (from, to), admits(from) && admits(to), -1)
CONFINE(int, rmdir, (const char *path), (path), admits(path), -1)
CONFINE(int, stat, (const char *path, struct stat *out), (path, out), admits(path), -1)
CONFINE(int, statvfs, (const char *path, struct statvfs *out), (path, out), admits(path), -1)
CONFINE(int, unlink, (const char *path), (path), admits(path), -1)
CONFINE(int, utimensat, (int at, const char *path, const struct timespec times[2], int flags),
        (at, path, times, flags), admits(path), -1)

/* A pattern can spell ".." in many ways. */
CONFINE(int, glob, (const char *pattern, int flags, int (*on)(const char *, int), glob_t *out),
        (pattern, flags, on, out), !jail, (*out = (glob_t){0}, GLOB_NOMATCH))
/* libcurl would make calls of its own. */
CONFINE(void *, dlopen, (const char *name, int flags), (name, flags),
        !jail || strstr(name, "gumbo"), NULL)
CONFINE(pid_t, fork, (void), (), !jail, (errno = EPERM, -1))
CONFINE(int, kill, (pid_t pid, int number), (pid, number), !jail, (errno = ESRCH, -1))

#define SPAWN(name)                                                                                \
	CONFINE(int, name, (pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions, \
	                    const posix_spawnattr_t *how, char *const argv[], char *const env[]),  \
	        (pid, path, actions, how, argv, env), !jail, EPERM)
SPAWN(posix_spawn)
SPAWN(posix_spawnp)

REPLACE(open);
// clang-format on
int stand_in_open(const char *path, int flags, ...)
{
	va_list args;
	va_start(args, flags);
	int mode = flags & O_CREAT ? va_arg(args, int) : 0;
	va_end(args);
	return admits(path) ? real_open(path, flags, mode) : -1;
}
