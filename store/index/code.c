#include "store/index/code.h"

#include <string.h>

/* As far as "static const struct point *" reaches. */
#define TYPE_MAX 40

static const char *const defining_words[] = {"def",   "class",  "function",  "fn",
                                             "func",  "struct", "interface", "enum",
                                             "trait", "type",   NULL};

/* In C and its kin, a type at the very start of a line leads up to a function's name. */
static bool follows_type(struct text text, size_t start)
{
	size_t at = start;
	while (at && start - at < TYPE_MAX &&
	       (ascii_is_alnum(text.data[at - 1]) || text.data[at - 1] == '_' ||
	        text.data[at - 1] == ' ' || text.data[at - 1] == '*'))
		at--;
	return (at == 0 || text.data[at - 1] == '\n') && ascii_is_lower(text.data[at]);
}

bool code_defines(struct text text, size_t start, size_t end)
{
	static const bool follows_name[256] = {
		['('] = 1, [':'] = 1, ['{'] = 1, ['<'] = 1, ['='] = 1};
	size_t next = end + (end < text.len && text.data[end] == ' ');
	if (start < 2 || next >= text.len || !follows_name[(unsigned char)text.data[next]] ||
	    (text.data[start - 1] != ' ' && text.data[start - 1] != '*'))
		return false;
	size_t word = start - 1;
	while (word && ascii_is_lower(text.data[word - 1]))
		word--;
	return (text.data[end] == '(' && follows_type(text, start)) ||
	       (text.data[start - 1] == ' ' &&
	        text_lookup(text_slice(text, word, start - 1), defining_words) >= 0);
}

bool code_is_likely(struct text text)
{
	size_t lines = 0;
	size_t code = 0;
	for (struct text line; text_split(&text, '\n', &line);) {
		line = text_trim(line);
		lines += line.len > 0;
		code += line.len && (strchr(";{}()[]\\", line.data[line.len - 1]) ||
		                     text_ends_with(line, "):") || text_contains(line, " = "));
	}
	return code && code * 3 >= lines;
}
