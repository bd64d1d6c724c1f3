#include "base/sibling.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/spawn.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>

const char *sibling_path(struct arena *arena, const char *name)
{
	return path_join(arena, path_parent(arena, process_own_path(arena)), name);
}

/*
 * `output` becomes its standard output, unless it is -1. It gets none of our own, since a host
 * waits until every copy of the pipes that it gave us is closed.
 */
static bool start(const char *const *argv, int output, struct error *err)
{
	struct arena arena = {0};
	string_list words = {0};
	list_push(&arena, &words, sibling_path(&arena, argv[0]));
	while (*argv++)
		list_push(&arena, &words, *argv);
	int fds[] = {-1, output, -1};
	pid_t pid = spawn_start(&(struct spawn){words.items, fds, .count = COUNT(fds)});
	if (pid)
		spawn_reap_later(pid);
	else
		error_fill(err, ERROR_FAILED, "cannot start %s: %s", words.items[0],
		           strerror(errno));
	arena_free(&arena);
	return pid != 0;
}

bool sibling_start(const char *const *argv, struct error *err)
{
	return start(argv, -1, err);
}

bool sibling_ask(const char *const *argv, int64_t patience, struct buf *out, struct error *err)
{
	int ends[2];
	if (!file_pipe(ends, err))
		return false;
	bool started = start(argv, ends[1], err);
	file_close(&ends[1]);
	if (started &&
	    poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, (int)patience) > 0)
		file_read_some(ends[0], PIPE_BUF * 8, out);
	file_close(&ends[0]);
	return started;
}
