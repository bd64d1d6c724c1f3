/* Read and Edit rules: gitignore patterns with Claude Code's anchors. */
#include "base/path.h"
#include "base/glob.h"
#include "rules/set.h"

#include <string.h>

#define WILDCARDS "*?[\\"

/* The longest run without a wildcard. What follows a bracket or backslash is not looked at. */
static const char *find_needle(struct arena *arena, string_list segments)
{
	struct text longest = {0};
	for (size_t i = 0; i < segments.len; i++) {
		for (const char *at = segments.items[i]; *at && !strchr("[\\", *at);
		     at += strspn(at, "*?")) {
			struct text run = {at, strcspn(at, WILDCARDS)};
			longest = run.len > longest.len ? run : longest;
			at += run.len;
		}
	}
	return arena_string(arena, longest);
}

static void add_reading(struct arena *arena, struct rule *rule, const char *folder,
                        string_list segments)
{
	list_each (known, &rule->paths)
		if (strcmp(known->folder, folder) == 0 && known->segments.len == segments.len)
			return;
	list_push(arena, &rule->paths,
	          (struct path_pattern){folder, segments, find_needle(arena, segments)});
}

/*
 * Adds the pattern as it is written and as it resolves. A link that a repository
 * holds must not widen an allow rule, so a relative one resolves only its anchor.
 */
static void add_anchored(struct arena *arena, struct rule *rule, const char *anchor,
                         string_list segments)
{
	add_reading(arena, rule, anchor, segments);
	add_reading(arena, rule, path_real(arena, NULL, anchor), segments);
	if (rule->relative && rule->effect == RULE_ALLOW)
		return;
	const char *folder = anchor;
	for (; segments.len && !strpbrk(segments.items[0], WILDCARDS); segments.len--)
		folder = path_join(arena, folder, *segments.items++);
	add_reading(arena, rule, path_real(arena, NULL, folder), segments);
}

/* A bare name matches at any depth. So does `name` with all below it, unless it allows. */
static bool floats(const struct rule *rule, string_list segments)
{
	if (!rule->relative || !segments.len || strcmp(segments.items[0], "..") == 0)
		return false;
	return segments.len == 1 || (segments.len == 2 && strcmp(segments.items[1], "**") == 0 &&
	                             rule->effect != RULE_ALLOW);
}

static string_list split_segments(struct arena *arena, const struct rule *rule, struct text pattern)
{
	string_list segments = glob_split(arena, pattern);
	string_list written = {.items = segments.items + 1, .len = segments.len - 1};
	return floats(rule, written) ? segments : written;
}

void rules_compile_path(struct arena *arena, const struct rules *rules, const char *anchor,
                        struct rule *rule)
{
	struct text pattern = text_is(rule->pattern, "*") ? TEXT("//**") : rule->pattern;
	rule->exception = text_starts_with(pattern, "!");
	if (rule->exception) {
		pattern = text_from(pattern, 1);
		anchor = NULL;
	} else if (text_starts_with(pattern, "//")) {
		anchor = "/";
	} else if (text_starts_with(pattern, "~/") || text_is(pattern, "~")) {
		pattern = text_from(pattern, 1);
		anchor = path_absolute(arena, NULL, path_expand(arena, "~"));
	} else if (!text_starts_with(pattern, "/")) {
		anchor = NULL;
	}
	rule->relative = !anchor;
	string_list segments = split_segments(arena, rule, pattern);
	add_anchored(arena, rule, anchor ? anchor : rules->root, segments);
	/* A caller picks its working folder, so that can only add to what is forbidden. */
	if (!rule->relative || rule->effect == RULE_ALLOW)
		return;
	if (strcmp(rules->start, rules->root) != 0)
		add_anchored(arena, rule, rules->start, segments);
	if (strcmp(rules->cwd, rules->start) != 0)
		add_anchored(arena, rule, rules->cwd, segments);
}

/* What forbids ignores case, as some file systems do. */
static bool matches_path(const struct rule *rule, const char *path)
{
	bool permits = rule->effect == RULE_ALLOW || rule->exception;
	list_each (pattern, &rule->paths) {
		const char *below = path_below(pattern->folder, path);
		if (!below ||
		    text_find_folded(text_of(below), text_of(pattern->needle)) == TEXT_NOT_FOUND)
			continue;
		string_list segments = pattern->segments;
		bool or_below = !permits || !segments.len ||
		                !strpbrk(segments.items[segments.len - 1], WILDCARDS);
		unsigned flags = (or_below ? FITS_BELOW : 0) | (permits ? 0 : FITS_ANY_CASE);
		if (glob_fits(segments, text_of(below), flags | FITS_LITERALLY))
			return true;
	}
	return false;
}

/* An exception lifts the relative rules before it in its list, but not inside a closed folder. */
static bool is_excepted(struct ruling *ruling, const rule_list *all, const struct rule *rule,
                        const char *path)
{
	for (const struct rule *later = rule + 1; rule->relative && later < all->items + all->len;
	     later++)
		if (later->exception && later->file == rule->file &&
		    later->effect == rule->effect && matches_path(later, path))
			return !matches_path(rule, path_parent(&ruling->arena, path));
	return false;
}

void ruling_judge_path(struct ruling *ruling, enum rules_subject subject, const char *path)
{
	const rule_list *all = &ruling->rules->of[subject];
	list_each (rule, all)
		if (!rule->exception && ruling_heeds(ruling, rule) && matches_path(rule, path) &&
		    !is_excepted(ruling, all, rule, path))
			ruling_note(ruling, rule, text_of(path), NULL);
}

const char *ruling_judge_file(struct ruling *ruling, enum rules_subject subject, const char *folder,
                              const char *path)
{
	const char *spelled = path_absolute(&ruling->arena, folder, path);
	const char *real = path_real(&ruling->arena, folder, path);
	ruling_judge_path(ruling, subject, spelled);
	if (strcmp(real, spelled) != 0)
		ruling_judge_path(ruling, subject, real);
	return real;
}

bool rules_allow_path(const struct rules *rules, const char *real_path)
{
	list_each (rule, &rules->of[RULES_READ])
		if (rule->effect == RULE_ALLOW && !rule->exception && matches_path(rule, real_path))
			return true;
	return false;
}
