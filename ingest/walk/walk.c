#include "ingest/walk/walk.h"

#include "base/file.h"
#include "base/path.h"
#include "ingest/walk/ignore.h"
#include "shell/shell.h"
#include "store/switches.h"

#include <string.h>
#include <strings.h>

#define EXAMPLES_MAX 3

struct walker {
	struct walk *walk;
	struct buf below;  /* the way from the top to the entry at hand, with a slash before each
	                      name */
	string_list trees; /* the top, and the targets of the links that were followed */
	struct error *err;
};

static bool visit(struct walker *walker, const char *path, const struct ignore *ignore);

void walk_skip(struct walk *walk, const char *path, const char *reason)
{
	size_t at = 0;
	while (at < walk->skips.len && strcmp(walk->skips.items[at].reason, reason) != 0)
		at++;
	if (at == walk->skips.len)
		list_push(walk->arena, &walk->skips,
		          (struct walk_skip){.reason = arena_string(walk->arena, text_of(reason))});
	struct walk_skip *skip = &walk->skips.items[at];
	const char *below = path_below(walk->top, path);
	if (skip->count++ < EXAMPLES_MAX)
		list_push(walk->arena, &skip->examples,
		          arena_string(walk->arena, text_of(below ? below : path)));
}

static bool is_git_data(const char *path)
{
	return text_contains(text_of(path), "/.git/") || text_ends_with(text_of(path), "/.git");
}

static bool has_extension(const struct walk *walk, struct text path)
{
	struct text name = shell_base_name(path);
	list_each (extension, &walk->extensions) {
		size_t dot = name.len - strlen(*extension) - 1;
		if (dot < name.len && name.data[dot] == '.' &&
		    text_find_folded(text_from(name, dot + 1), text_of(*extension)) == 0)
			return true;
	}
	return walk->extensions.len == 0;
}

/* Why the entry at hand is left out, or NULL. */
static const char *objection(const struct walker *walker, const char *path,
                             const struct stat *status, const struct ignore *ignore)
{
	const struct walk *walk = walker->walk;
	struct text below = text_from(buf_text(&walker->below), 1);
	struct error denial;
	if (path_below(walk->storage, path))
		return "context-mode's own storage";
	if (glob_matches(&walk->exclude, below))
		return "excluded";
	if (S_ISREG(status->st_mode) &&
	    (!has_extension(walk, below) ||
	     (walk->include.len && !glob_matches(&walk->include, below))))
		return "not included";
	if (ignore && ignore_covers(ignore, path, S_ISDIR(status->st_mode)))
		return "ignored by .gitignore";
	if (S_ISLNK(status->st_mode))
		return NULL;
	if (!S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode))
		return "not a regular file";
	if (S_ISDIR(status->st_mode) && (int64_t)text_count(below, '/') >= walk->depth_max)
		return "past the depth limit";
	if (S_ISDIR(status->st_mode) && switches_cover(walk->switches, path))
		return "capture is off there";
	if (walk->rules && !rules_check_real_path(walk->rules, path, &denial))
		return "not allowed by the permission rules";
	return NULL;
}

static void add_file(struct walk *walk, const char *path, const struct stat *status)
{
	walk->stopped = (int64_t)walk->files.len >= walk->files_max;
	if (!walk->stopped)
		list_push(walk->arena, &walk->files,
		          (struct walk_file){arena_string(walk->arena, text_of(path)),
		                             status->st_size, file_version(status)});
}

static bool is_tree(const struct walker *walker, const char *path)
{
	list_each (tree, &walker->trees)
		if (strcmp(*tree, path) == 0)
			return true;
	return false;
}

static bool has_name(const string_list *names, const char *wanted)
{
	list_each (name, names)
		if (strcasecmp(*name, wanted) == 0)
			return true;
	return false;
}

/* The rules that reach a folder from the top of its repository. NULL if they ignore it. */
static bool inherit_ignore(struct arena *arena, const struct repository *repository,
                           const char *folder, const struct ignore **ignore, struct error *err)
{
	const char *path = repository->worktree;
	*ignore = ignore_open(arena, repository, err);
	struct text rest = text_of(path_below(path, folder));
	for (struct text name; *ignore && rest.len && text_split(&rest, '/', &name);) {
		*ignore = ignore_enter(arena, *ignore, path, err);
		path = path_join(arena, path, arena_string(arena, name));
		if (*ignore && ignore_covers(*ignore, path, true)) {
			*ignore = NULL;
			return true;
		}
	}
	return *ignore != NULL;
}

/*
 * Sets the rules that hold in a folder. A repository inside another has its own, and an ignored
 * folder that was asked for by name is bound only by those in it.
 */
static bool choose_ignore(struct walker *walker, struct arena *arena, const char *folder,
                          const string_list *names, const struct ignore **ignore)
{
	struct error *err = walker->err;
	struct repository repository = {0};
	if (is_tree(walker, folder) || has_name(names, ".git"))
		repository = repository_find(arena, folder);
	if (repository.git_dir && !inherit_ignore(arena, &repository, folder, ignore, err))
		return false;
	if (!has_name(names, ".gitignore"))
		return true;
	const struct repository plain = {.identity = folder, .worktree = folder};
	const struct ignore *outer = *ignore ? *ignore : ignore_open(arena, &plain, err);
	*ignore = outer ? ignore_enter(arena, outer, folder, err) : NULL;
	return *ignore != NULL;
}

static bool enter(struct walker *walker, const char *folder, const struct ignore *ignore)
{
	struct walk *walk = walker->walk;
	struct arena arena = {0};
	string_list names;
	bool ok = file_list(&arena, folder, &names, walker->err);
	if (!ok && walker->below.len) {
		walk_skip(walk, folder, "unreadable");
		ok = true;
	}
	if (ok && walk->respects_ignore && names.len)
		ok = choose_ignore(walker, &arena, folder, &names, &ignore);
	list_each (name, &names) {
		const char *path = path_join(&arena, folder, *name);
		if (!ok || walk->stopped)
			break;
		if (strcmp(*name, ".git") == 0 || is_tree(walker, path))
			continue;
		buf_printf(&walker->below, "/%s", *name);
		ok = (!file_is_readable(walk->cancel) || error_set(walker->err, "cancelled")) &&
		     visit(walker, path, ignore);
		walker->below.len -= 1 + strlen(*name);
	}
	arena_free(&arena);
	return ok;
}

/* A link into what is walked anyway is not followed: that rules out loops and doubles. */
static bool follow(struct walker *walker, const char *link)
{
	struct walk *walk = walker->walk;
	const char *target = path_real(walk->arena, NULL, link);
	const char *reason = walk->follows_links ? NULL : "a link out of the folder";
	list_each (tree, &walker->trees)
		if (path_below(*tree, target))
			reason = "a link within the folder";
	if (!file_exists(link))
		reason = "a broken link";
	else if (!reason && path_below(target, walk->top))
		reason = "a link to a folder above";
	else if (!reason && is_git_data(target))
		reason = "a link into .git";
	else if (!reason && switches_cover(walk->switches, target))
		reason = "capture is off there";
	if (reason) {
		walk_skip(walk, link, reason);
		return true;
	}
	list_push(walk->arena, &walker->trees, target);
	return visit(walker, target, NULL);
}

static bool visit(struct walker *walker, const char *path, const struct ignore *ignore)
{
	struct stat status;
	const char *reason =
		lstat(path, &status) == 0 ? objection(walker, path, &status, ignore) : "unreadable";
	if (reason)
		walk_skip(walker->walk, path, reason);
	else if (S_ISLNK(status.st_mode))
		return follow(walker, path);
	else if (S_ISDIR(status.st_mode))
		return enter(walker, path, ignore);
	else
		add_file(walker->walk, path, &status);
	return true;
}

bool walk_run(struct walk *walk, struct error *err)
{
	const char *top = walk->top;
	struct stat status;
	if (walk->rules && !rules_check_read(walk->rules, top, err))
		return false;
	if (stat(top, &status) != 0)
		return error_errno(err, "cannot read %s", top);
	if (path_below(walk->storage, top))
		return error_set(err, "cannot index %s: it is context-mode's own storage", top);
	if (switches_cover(walk->switches, top))
		return error_set(err, "cannot index %s: capture is off there", top);
	if (is_git_data(top))
		return error_set(err, "cannot index %s: it is git's own data", top);
	if (S_ISREG(status.st_mode)) {
		add_file(walk, top, &status);
		return true;
	}
	if (!S_ISDIR(status.st_mode))
		return error_set(err, "cannot index %s: it is not a regular file or a folder", top);
	struct walker walker = {.walk = walk, .below.arena = walk->arena, .err = err};
	walk->is_folder = true;
	list_push(walk->arena, &walker.trees, top);
	return enter(&walker, top, NULL);
}
