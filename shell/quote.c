#include "shell/shell.h"

#include <string.h>

const char *shell_quote(struct arena *arena, const char *word)
{
	bool plain = *word;
	for (const char *c = word; *c; c++)
		plain = plain && (ascii_is_alnum(*c) || strchr("/._-+:@,=", *c));
	if (plain)
		return word;
	struct buf quoted = {.arena = arena};
	buf_add_char(&quoted, '\'');
	for (const char *c = word; *c; c++)
		buf_add(&quoted, *c == '\'' ? TEXT("'\\''") : (struct text){c, 1});
	buf_add_char(&quoted, '\'');
	return buf_string(&quoted);
}
