#include "dashboard/browser.h"

#include "base/file.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/process.h"
#include "dashboard/forward.html.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

#define PLACEHOLDER "@ADDRESS@"

static void remove_folder(void *folder)
{
	struct error ignored; /* its token is of no use any more */
	file_remove(folder, &ignored);
}

static const char *write_forward(struct arena *arena, const char *address, struct error *err)
{
	const char *scratch = process_variable(arena, "TMPDIR");
	char *folder = arena_printf(arena, "%s/context-mode-XXXXXX", scratch ? scratch : "/tmp");
	if (!mkdtemp(folder)) {
		error_fill_errno(err, "cannot create %s", folder);
		return NULL;
	}
	arena_defer(arena, remove_folder, folder);
	struct text form = TEXT(FORWARD_HTML);
	size_t at = text_find(form, TEXT(PLACEHOLDER));
	const char *page = arena_printf(arena, "%.*s%s%s", (int)at, form.data, address,
	                                form.data + at + TEXT(PLACEHOLDER).len);
	const char *path = path_join(arena, folder, "dashboard.html");
	return file_replace(path, text_of(page), FILE_CACHED, err) ? path : NULL;
}

/* The opener may become the browser, which must outlive us and our Ctrl-C. */
static bool start_opener(const char *path, struct error *err)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none;
	pid_t child;
	sigemptyset(&none);
	posix_spawn_file_actions_init(&actions);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
	int failure = posix_spawnp(&child, PLATFORM_OPENER, &actions, &attributes,
	                           (char *const[]){PLATFORM_OPENER, (char *)path, NULL}, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	errno = failure;
	return failure == 0 || error_errno(err, "cannot run " PLATFORM_OPENER);
}

bool browser_open(struct arena *arena, const char *address, struct error *err)
{
	const char *path = write_forward(arena, address, err);
	return path && start_opener(path, err);
}
