#include "ingest/walk/glob.h"

#include <fnmatch.h>
#include <string.h>

/* Braces multiply. */
#define GLOBS_MAX 1000
#define PATTERN_MAX 1000

static void add_plain(struct arena *arena, glob_list *globs, struct text pattern)
{
	string_list parts = {0};
	if (text_find(pattern, TEXT("/")) >= pattern.len - 1)
		list_push(arena, &parts, "**");
	for (struct text part; text_split(&pattern, '/', &part);)
		if (part.len && !text_is(part, "."))
			list_push(arena, &parts, arena_string(arena, part));
	list_push(arena, &parts, "**");
	list_push(arena, globs, parts);
}

bool glob_add(struct arena *arena, glob_list *globs, struct text pattern, struct error *err)
{
	if (!pattern.len || pattern.len > PATTERN_MAX)
		return error_usage(err, "a pattern must have from 1 to %d bytes", PATTERN_MAX);
	if (globs->len >= GLOBS_MAX)
		return error_usage(err, "there are more than %d patterns", GLOBS_MAX);
	size_t close = text_find(pattern, TEXT("}"));
	size_t open = close == TEXT_NOT_FOUND ? 0 : close;
	while (open && pattern.data[open - 1] != '{')
		open--;
	if (!open || open == close) {
		add_plain(arena, globs, pattern);
		return true;
	}
	struct text choices = text_slice(pattern, open, close);
	for (struct text choice; text_split(&choices, ',', &choice);) {
		const char *one =
			arena_printf(arena, "%.*s%.*s%.*s", (int)open - 1, pattern.data,
		                     TEXT_ARGS(choice), TEXT_ARGS(text_from(pattern, close + 1)));
		if (!glob_add(arena, globs, text_of(one), err))
			return false;
	}
	return true;
}

bool glob_fits(const string_list *parts, const string_list *path, size_t first, bool any_case)
{
	/* On a mismatch, the last "**" takes one more component. */
	size_t retry_part = 0;
	size_t retry_name = 0;
	for (size_t part = 0, name = first; part < parts->len || name < path->len;) {
		const char *pattern = part < parts->len ? parts->items[part] : NULL;
		if (pattern && strcmp(pattern, "**") == 0) {
			retry_part = ++part;
			retry_name = name;
		} else if (pattern && name < path->len &&
		           fnmatch(pattern, path->items[name], any_case ? FNM_CASEFOLD : 0) == 0) {
			part++;
			name++;
		} else if (retry_part && retry_name < path->len) {
			part = retry_part;
			name = ++retry_name;
		} else {
			return false;
		}
	}
	return true;
}

bool glob_matches(const glob_list *globs, const string_list *path)
{
	list_each (glob, globs)
		if (glob_fits(glob, path, 0, false))
			return true;
	return false;
}
