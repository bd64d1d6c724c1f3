/* Which files git takes its settings from, and which files those include. */
#include "store/git_config.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/process.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>

/* Ends a circle of includes. */
#define INCLUDES_MAX 100
#define ACCOUNT_SIZE 4096

struct git_reading {
	struct arena *arena;
	const struct repository *repository;
	git_settings earlier; /* of the first reading, for conditions on other settings */
	git_settings settings;
	int includes;
	struct error *err;
};

static const struct git_setting *find(const git_settings *settings, const char *key)
{
	for (size_t i = settings->len; i-- > 0;)
		if (strcmp(settings->items[i].key, key) == 0)
			return &settings->items[i];
	return NULL;
}

static bool means_yes(const char *value)
{
	static const char *const words[] = {"true", "yes", "on"};
	for (size_t i = 0; i < COUNT(words); i++)
		if (strcasecmp(value, words[i]) == 0)
			return true;
	return strtol(value, NULL, 0) != 0;
}

bool git_config_is_true(const git_settings *settings, const char *key)
{
	const struct git_setting *setting = find(settings, key);
	return setting && (!setting->value || means_yes(setting->value));
}

/* Replaces a leading "~" or "~user". */
static const char *expand(struct arena *arena, const char *path)
{
	size_t end = strcspn(path, "/");
	if (path[0] != '~' || end == 1)
		return path_expand(arena, path);
	struct passwd account, *found = NULL;
	getpwnam_r(arena_string(arena, text_slice(text_of(path), 1, end)), &account,
	           arena_alloc(arena, ACCOUNT_SIZE), ACCOUNT_SIZE, &found);
	return found ? arena_printf(arena, "%s%s", found->pw_dir, path + end) : path;
}

const char *git_config_path(struct arena *arena, const git_settings *settings, const char *key)
{
	const struct git_setting *setting = find(settings, key);
	return setting && setting->value ? expand(arena, setting->value) : NULL;
}

const char *git_config_user_file(struct arena *arena, const char *name)
{
	const char *folder = process_variable(arena, "XDG_CONFIG_HOME");
	return arena_printf(arena, "%s/git/%s", folder ? folder : path_expand(arena, "~/.config"),
	                    name);
}

bool git_config_is_remote_url(const struct git_setting *setting)
{
	struct text key = text_of(setting->key);
	return text_starts_with(key, "remote.") && text_ends_with(key, ".url") &&
	       text_count(key, '.') > 1 && text_of(setting->value).len;
}

/* A pattern that ends in a slash, or in a slash and "**", fits all that is inside. */
static bool fits(struct arena *arena, const char *pattern, const char *name, unsigned flags)
{
	string_list glob = {0};
	struct text rest = text_of(pattern), part;
	while (text_split(&rest, '/', &part))
		list_push(arena, &glob, arena_string(arena, part));
	if (text_ends_with(text_of(pattern), "/") || text_ends_with(text_of(pattern), "/**")) {
		list_push(arena, &glob, "**");
		list_push(arena, &glob, "*");
	}
	return name && glob_fits(glob, text_of(name), flags);
}

static bool fits_git_dir(const struct git_reading *reading, const char *file, const char *pattern,
                         unsigned flags)
{
	struct arena *arena = reading->arena;
	struct text written = text_of(expand(arena, pattern));
	if (text_starts_with(written, "/") || text_starts_with(written, "./"))
		pattern = arena_printf(arena, "%s%s",
		                       path_real(arena,
		                                 path_parent(arena, path_real(arena, NULL, file)),
		                                 written.data),
		                       written.len > 1 && text_ends_with(written, "/") ? "/" : "");
	else
		pattern = arena_printf(arena, "**/%s", pattern);
	return fits(arena, pattern, reading->repository->git_dir, flags | FITS_LITERALLY);
}

static const char *after(const char *string, const char *prefix)
{
	return text_starts_with(text_of(string), prefix) ? string + strlen(prefix) : NULL;
}

/* The condition of an [includeIf] in `file`. One that we do not know is false, as in git. */
static bool holds(const struct git_reading *reading, const char *file, const char *condition)
{
	struct arena *arena = reading->arena;
	const char *pattern;
	if ((pattern = after(condition, "gitdir:")))
		return fits_git_dir(reading, file, pattern, 0);
	if ((pattern = after(condition, "gitdir/i:")))
		return fits_git_dir(reading, file, pattern, FITS_ANY_CASE);
	if ((pattern = after(condition, "onbranch:")))
		return fits(arena, pattern, repository_branch(arena, reading->repository), 0);
	if ((pattern = after(condition, "hasconfig:remote.*.url:")))
		list_each (setting, &reading->earlier)
			if (git_config_is_remote_url(setting) &&
			    fits(arena, pattern, setting->value, 0))
				return true;
	return false;
}

static bool is_include(const struct git_reading *reading, const char *file, const char *key)
{
	struct text rest = text_of(after(key, "includeif."));
	if (!text_ends_with(rest, ".path"))
		return strcmp(key, "include.path") == 0;
	rest.len -= strlen(".path");
	return holds(reading, file, arena_string(reading->arena, rest));
}

static bool read_file(struct git_reading *reading, const char *file)
{
	struct arena *arena = reading->arena;
	git_settings own = {0};
	if (!git_config_parse(arena, file, &own, reading->err))
		return false;
	list_each (setting, &own) {
		list_push(arena, &reading->settings, *setting);
		if (!setting->value || !is_include(reading, file, setting->key))
			continue;
		if (++reading->includes > INCLUDES_MAX)
			return error_set(reading->err, "%s: more than %d files are included", file,
			                 INCLUDES_MAX);
		const char *path = expand(arena, setting->value);
		if (!read_file(reading, path[0] == '/'
		                                ? path
		                                : path_join(arena, path_parent(arena, file), path)))
			return false;
	}
	return true;
}

static bool read_outer_files(struct git_reading *reading)
{
	struct arena *arena = reading->arena;
	const char *no_system = getenv("GIT_CONFIG_NOSYSTEM");
	const char *system = getenv("GIT_CONFIG_SYSTEM");
	const char *global = getenv("GIT_CONFIG_GLOBAL");
	if (!(no_system && means_yes(no_system)) &&
	    !read_file(reading, system ? system : "/etc/gitconfig"))
		return false;
	return global ? read_file(reading, global)
	              : read_file(reading, git_config_user_file(arena, "config")) &&
	                        read_file(reading, path_expand(arena, "~/.gitconfig"));
}

static bool read_own_files(struct git_reading *reading)
{
	struct arena *arena = reading->arena;
	const struct repository *repository = reading->repository;
	return !repository->git_dir ||
	       (read_file(reading, path_join(arena, repository->identity, "config")) &&
	        (!git_config_is_true(&reading->settings, "extensions.worktreeconfig") ||
	         read_file(reading, path_join(arena, repository->git_dir, "config.worktree"))));
}

bool git_config_read(struct arena *arena, const struct repository *repository,
                     git_settings *settings, struct error *err)
{
	/* Twice, since a condition may ask for a remote that a later file names. */
	*settings = (git_settings){0};
	for (int pass = 0; pass < 2; pass++) {
		struct git_reading reading = {arena, repository, *settings, .err = err};
		if (!read_outer_files(&reading) || !read_own_files(&reading))
			return false;
		*settings = reading.settings;
	}
	return true;
}
