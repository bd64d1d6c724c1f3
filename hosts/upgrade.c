#include "hosts/upgrade.h"

#include "base/file.h"
#include "base/path.h"
#include "base/sibling.h"
#include "origin.h"

#include <string.h>

const char *upgrade_remote(void)
{
	return BUILD_REMOTE;
}

const char *upgrade_commit(void)
{
	return BUILD_COMMIT;
}

static void add_step(cJSON *steps, const char *const *argv)
{
	cJSON *step = json_add_object(steps, NULL);
	json_add_string(step, "program", argv[0]);
	cJSON *args = json_add_array(step, "args");
	while (*++argv)
		json_add_string(args, NULL, *argv);
}

/* Adds the steps that fetch the new source, and gives where it will be, or NULL. */
static const char *fetch_source(struct arena *arena, cJSON *steps)
{
	if (!BUILD_REMOTE[0])
		return NULL;
	const char *source = BUILD_FOLDER;
	if (!file_exists(path_join(arena, source, ".git")))
		source = path_expand(arena, "~/.cache/context-mode-source");
	if (file_exists(path_join(arena, source, ".git")))
		add_step(steps, (const char *[]){"git", "-C", source, "pull", "--ff-only", NULL});
	else
		add_step(steps, (const char *[]){"git", "clone", "--", BUILD_REMOTE, source, NULL});
	return source;
}

const char *upgrade_steps(struct arena *arena, const struct host *host, cJSON *steps)
{
	const char *program = sibling_path(arena, "context-mode");
	const char *folder = path_parent(arena, program);
	const char *first = NULL;
	const char *source;
	if (BUILD_IS_BUNDLE)
		first = arena_printf(
			arena, "Unpack the newer bundle, and put its folder in the place of %s.",
			path_parent(arena, folder));
	else if (strcmp(folder, "/usr/bin") == 0)
		first = "Install the newer package with your package manager.";
	else if (!(source = fetch_source(arena, steps)))
		first = arena_printf(
			arena,
			"This build knows no git remote. In the newer source, run: make install BINDIR=%s",
			folder);
	else if (path_below(source, folder))
		add_step(steps, (const char *[]){"make", "-C", source, NULL});
	else
		add_step(steps, (const char *[]){"make", "-C", source, "install",
		                                 arena_printf(arena, "PREFIX=%s",
		                                              path_parent(arena, folder)),
		                                 arena_printf(arena, "BINDIR=%s", folder), NULL});
	add_step(steps, (const char *[]){program, "install", host ? host->name : NULL, NULL});
	return first;
}
