#include "store/index/tags.h"

#include "base/hash.h"

#include <limits.h>
#include <string.h>

/* Of five bits each. Where two names have one tag, that only costs a look at the other. */
#define HASH_DIGITS 5

/* The seeds of their hashes. */
enum tag_role {
	TAG_FOLDER,
	TAG_END,
};

static const char *spell(char tag[static 16], enum tag_holder holder, enum tag_role role,
                         struct text name)
{
	uint64_t hash = hash_text(name, role);
	char *at = stpcpy(tag, "+#");
	*at++ = (char)holder;
	for (int i = 0; i < HASH_DIGITS; i++, hash >>= 5)
		*at++ = "0123456789abcdefghijklmnopqrstuv"[hash & 31];
	*at = '\0';
	return tag;
}

/* The last parts of a path, or all if it has no more. */
static struct text end_of(struct text path, int parts)
{
	size_t start = path.len;
	while (start && (path.data[start - 1] != '/' || --parts))
		start--;
	return text_from(path, start);
}

static void add_tag(struct buf *tags, enum tag_holder holder, enum tag_role role, struct text name)
{
	buf_add_string(tags, spell((char[16]){0}, holder, role, name));
	buf_add_char(tags, ' ');
}

void tags_of_paths(struct buf *tags, enum tag_holder holder, struct text paths)
{
	for (struct text path; text_split(&paths, '\n', &path);) {
		for (size_t at = 1; at < MIN(path.len, PATH_MAX) && path.data[0] == '/'; at++)
			if (path.data[at] == '/')
				add_tag(tags, holder, TAG_FOLDER, text_slice(path, 0, at));
		for (int parts = 1; parts <= 2 && path.len; parts++)
			add_tag(tags, holder, TAG_END, end_of(path, parts));
	}
}

const char *tags_of_file(struct arena *arena, enum tag_holder holder, const char *file,
                         const char *as_typed)
{
	if (strcmp(file, "/") == 0)
		return NULL;
	return arena_printf(arena, "\"%s\" OR \"%s\" OR \"%s\"",
	                    spell((char[16]){0}, holder, TAG_FOLDER, text_of(file)),
	                    spell((char[16]){0}, holder, TAG_END, end_of(text_of(file), 2)),
	                    spell((char[16]){0}, holder, TAG_END, end_of(text_of(as_typed), 2)));
}
