#include "ingest/walk/ignore.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "store/git_config.h"

/* The longest lists in use have some 100 KB. */
#define RULES_MAX ((size_t)1 << 20)

struct ignore_rule {
	string_list parts;
	bool anchored; /* if not, its one part is for the last component */
	bool only_folders;
	bool negated;
};

struct ignore {
	const struct ignore *outer;
	const char *folder; /* that the rules start from */
	bool any_case;
	LIST(struct ignore_rule) rules;
};

static struct text without_trailing_spaces(struct text line)
{
	size_t end = 0;
	for (size_t at = 0; at < line.len; at++) {
		if (line.data[at] == '\\')
			end = ++at + 1;
		else if (line.data[at] != ' ')
			end = at + 1;
	}
	return text_slice(line, 0, end);
}

static struct ignore_rule rule_of(struct arena *arena, struct text line)
{
	struct ignore_rule rule = {.negated = text_starts_with(line, "!"),
	                           .only_folders = text_ends_with(line, "/")};
	line = text_slice(line, rule.negated, line.len - rule.only_folders);
	rule.anchored = text_contains(line, "/");
	bool only_inside = text_ends_with(line, "/**");
	line = text_from(line, text_starts_with(line, "/"));
	for (struct text part; text_split(&line, '/', &part);)
		list_push(arena, &rule.parts, arena_string(arena, part));
	if (only_inside)
		list_push(arena, &rule.parts, "*");
	return rule;
}

/* If the rules cannot be read, going on would store what they are meant to hide. */
static bool read_rules(struct arena *arena, struct ignore *ignore, const char *path,
                       struct error *err)
{
	struct stat status;
	struct text rest;
	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return true;
	if (!file_read(arena, path, RULES_MAX, &rest, err))
		return false;
	rest = text_without_bom(rest);
	for (struct text line; text_split(&rest, '\n', &line);) {
		line = without_trailing_spaces(
			text_slice(line, 0, line.len - text_ends_with(line, "\r")));
		if (line.len && line.data[0] != '#')
			list_push(arena, &ignore->rules, rule_of(arena, line));
	}
	return true;
}

const struct ignore *ignore_open(struct arena *arena, const struct repository *repository,
                                 struct error *err)
{
	const char *top = repository->worktree;
	git_settings settings;
	if (!git_config_read(arena, repository, &settings, err)) {
		error_prepend(err, "cannot read the ignore rules of %s", top);
		return NULL;
	}
	struct ignore *ignore = arena_alloc(arena, sizeof(*ignore));
	ignore->folder = top;
	ignore->any_case = git_config_is_true(&settings, "core.ignorecase");
	const char *named = git_config_path(arena, &settings, "core.excludesfile");
	const char *list = named ? named : git_config_user_file(arena, "ignore");
	bool ok = read_rules(arena, ignore, path_real(arena, top, list), err) &&
	          (!repository->git_dir ||
	           read_rules(arena, ignore, path_join(arena, repository->identity, "info/exclude"),
	                      err));
	return ok ? ignore : NULL;
}

const struct ignore *ignore_enter(struct arena *arena, const struct ignore *outer,
                                  const char *folder, struct error *err)
{
	struct ignore *ignore = arena_alloc(arena, sizeof(*ignore));
	*ignore = (struct ignore){outer, folder, .any_case = outer->any_case};
	if (!read_rules(arena, ignore, path_join(arena, folder, ".gitignore"), err))
		return NULL;
	return ignore->rules.len ? ignore : outer;
}

/* The last rule of one folder that matches, or NULL. */
static const struct ignore_rule *find_rule(const struct ignore *ignore, const char *path,
                                           bool is_folder)
{
	struct text below = text_of(path_below(ignore->folder, path));
	struct text name = text_of(path_name(path));
	for (size_t i = ignore->rules.len; i-- > 0;) {
		const struct ignore_rule *rule = &ignore->rules.items[i];
		if ((is_folder || !rule->only_folders) &&
		    glob_fits(rule->parts, rule->anchored ? below : name,
		              ignore->any_case ? FITS_ANY_CASE : 0))
			return rule;
	}
	return NULL;
}

bool ignore_covers(const struct ignore *ignore, const char *path, bool is_folder)
{
	const struct ignore_rule *rule = NULL;
	for (; ignore && !rule; ignore = ignore->outer)
		rule = find_rule(ignore, path, is_folder);
	return rule && !rule->negated;
}
