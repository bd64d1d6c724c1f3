#include "store/index/identifier.h"

/* A run with more changes between letters and digits is a hash, and has no parts. */
#define CHANGES_MAX 3

/* Over the run that `word` starts with, up to an underscore. */
static size_t count_changes(struct text word, size_t *end, size_t *last_change)
{
	size_t changes = 0;
	for (*end = 1; *end < word.len && word.data[*end] != '_'; ++*end) {
		if (ascii_is_digit(word.data[*end]) != ascii_is_digit(word.data[*end - 1])) {
			changes++;
			*last_change = *end;
		}
	}
	return changes;
}

/* "parseJSON" breaks before J, "HTTPServer" before S, and "URLs" not at all. */
static bool starts_part(struct text run, size_t at)
{
	if (!ascii_is_upper(run.data[at]))
		return false;
	return ascii_is_lower(run.data[at - 1]) ||
	       (at + 2 < run.len && ascii_is_lower(run.data[at + 1]) &&
	        ascii_is_lower(run.data[at + 2]));
}

size_t identifier_parts(struct text word, struct text parts[WORD_MAX])
{
	size_t count = 0;
	for (size_t end, change; word.len; word = text_from(word, end)) {
		end = 1;
		if (word.data[0] == '_')
			continue;
		bool hash = count_changes(word, &end, &change) > CHANGES_MAX;
		struct text run = text_slice(word, 0, end);
		for (size_t at = 1, start = 0; at <= end; at++) {
			if (at == end || (!hash && starts_part(run, at))) {
				parts[count++] = text_slice(run, start, at);
				start = at;
			}
		}
	}
	return count;
}

bool identifier_is_one_part(struct text word)
{
	struct text parts[WORD_MAX];
	return identifier_parts(word, parts) == 1;
}

size_t identifier_joint(struct text part)
{
	size_t end;
	size_t change = 0;
	return count_changes(part, &end, &change) == 1 ? change : 0;
}
