#include "base/sibling.h"

#include "base/file.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/process.h"

#include <limits.h>
#include <poll.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

const char *sibling_path(struct arena *arena, const char *name)
{
	return path_join(arena, path_parent(arena, process_own_path(arena)), name);
}

/* `output` becomes its standard output, unless it is -1. */
static bool spawn(const char *const *argv, int output, struct error *err)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	/* A host waits until every copy of the pipes that it gave us is closed. */
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
	if (output >= 0)
		posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
#ifdef __APPLE__
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_CLOEXEC_DEFAULT);
#else
	posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
#endif
	struct arena arena = {0};
	const char *path = sibling_path(&arena, argv[0]);
	pid_t child;
	int failure =
		posix_spawn(&child, path, &actions, &attributes, (char *const *)argv, environ);
	if (failure)
		error_fill(err, ERROR_FAILED, "cannot start %s: %s", path, strerror(failure));
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	arena_free(&arena);
	return !failure;
}

bool sibling_start(const char *const *argv, struct error *err)
{
	return spawn(argv, -1, err);
}

bool sibling_ask(const char *const *argv, int64_t patience, struct buf *out, struct error *err)
{
	int ends[2];
	if (!file_pipe(ends, err))
		return false;
	bool started = spawn(argv, ends[1], err);
	file_close(&ends[1]);
	if (started &&
	    poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, (int)patience) > 0)
		file_read_some(ends[0], PIPE_BUF * 8, out);
	file_close(&ends[0]);
	return started;
}
