#include "dashboard/browser.h"

#include "base/file.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/process.h"
#include "base/spawn.h"
#include "dashboard/forward.html.h"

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
	const char *argv[] = {PLATFORM_OPENER, path, NULL};
	int fds[] = {-1, -1, -1};
	pid_t pid = spawn_start(&(struct spawn){argv, fds, .count = COUNT(fds)});
	if (pid)
		spawn_reap_later(pid);
	return pid || error_errno(err, "cannot run " PLATFORM_OPENER);
}

bool browser_open(struct arena *arena, const char *address, struct error *err)
{
	const char *path = write_forward(arena, address, err);
	return path && start_opener(path, err);
}
