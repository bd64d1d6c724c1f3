/* Git's settings. The input is the user's file, which may include itself. */
#include "tests/fuzz/fuzz.h"

#include "base/file.h"
#include "base/path.h"
#include "store/git_config.h"
#include "store/project.h"

#include <string.h>

static bool read_as_users(struct arena *arena, struct text source, git_settings *settings)
{
	struct error err;
	SUCCEEDS(file_replace(path_expand(arena, "~/.gitconfig"), source, FILE_CACHED, &err), &err);
	return git_config_read(arena, &fuzz_project()->repository, settings, &err);
}

static struct text as_saved_on_windows(struct arena *arena, struct text source)
{
	struct buf out = {.arena = arena};
	buf_add_string(&out, "\xef\xbb\xbf");
	for (struct text line; text_split(&source, '\n', &line);) {
		buf_add(&out, line);
		buf_add_string(&out, "\r\n");
	}
	return buf_text(&out);
}

void fuzz_one(struct arena *arena, struct text input)
{
	git_settings plain, other;
	bool valid = read_as_users(arena, input, &plain);
	/* Without a last line break, a backslash at the end would join the one that is added. */
	if (text_contains(input, "\r") || text_starts_with(input, "\xef") ||
	    !text_ends_with(input, "\n"))
		return;
	REQUIRE(read_as_users(arena, as_saved_on_windows(arena, input), &other) == valid);
	REQUIRE(!valid || other.len == plain.len);
	for (size_t i = 0; valid && i < plain.len; i++)
		REQUIRE(strcmp(plain.items[i].key, other.items[i].key) == 0 &&
		        text_equals(text_of(plain.items[i].value), text_of(other.items[i].value)));
}
