#include "retention/schedule.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/sibling.h"
#include "store/root.h"

#define STAMP "last-sweep"

int64_t schedule_last_sweep(const char *root)
{
	struct arena arena = {0};
	struct stat status;
	bool known = lstat(path_join(&arena, root, STAMP), &status) == 0;
	arena_free(&arena);
	return known ? clock_modified(&status) : 0;
}

void schedule_note_sweep(const char *root)
{
	struct arena arena = {0};
	struct error ignored;
	const char *stamp = path_join(&arena, root, STAMP);
	int fd = file_touch(stamp) ? -1
	                           : file_open(stamp, O_WRONLY | O_CREAT | O_NOFOLLOW, &ignored);
	file_close(&fd);
	arena_free(&arena);
}

static void start(const char *root, const char *key)
{
	struct error err;
	const char *argv[] = {
		"ctx-sweep", "--background", "--root", root, key ? "--project" : NULL, key, NULL};
	if (!sibling_start(argv, &err))
		root_log_error(root, "ctx-sweep", err.message);
}

void schedule_daily_sweep(const char *root)
{
	/* A sweep that lies in the future was stamped by a wrong clock. */
	int64_t age = clock_now() - schedule_last_sweep(root);
	if (age < DAY_MS && age > -MINUTE_MS)
		return;
	schedule_note_sweep(root);
	start(root, NULL);
}

void schedule_closing_sweep(const struct project *project)
{
	if (project_is_stored(project))
		start(project->root, project->key);
}
