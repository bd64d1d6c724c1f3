/* UTF-8 as utf8proc knows it, and JSON as RFC 8259 gives it. */
#include "tests/fuzz/fuzz.h"

#include <string.h>
#include <utf8proc.h>

bool fuzz_is_utf8(struct text text)
{
	for (size_t at = 0; at < text.len;) {
		utf8proc_int32_t code;
		utf8proc_ssize_t len = utf8proc_iterate((const utf8proc_uint8_t *)text.data + at,
		                                        (utf8proc_ssize_t)(text.len - at), &code);
		if (len <= 0)
			return false;
		at += (size_t)len;
	}
	return true;
}

struct cursor {
	const char *at;
	const char *end;
};

static bool take(struct cursor *cursor, const char *set)
{
	bool found = cursor->at < cursor->end && *cursor->at && strchr(set, *cursor->at);
	cursor->at += found;
	return found;
}

static bool take_run(struct cursor *cursor, const char *set)
{
	const char *start = cursor->at;
	while (take(cursor, set))
		continue;
	return cursor->at > start;
}

static bool take_mark(struct cursor *cursor, const char *mark)
{
	take_run(cursor, " \t\r\n");
	return take(cursor, mark);
}

static bool take_word(struct cursor *cursor, const char *word)
{
	size_t len = strlen(word);
	bool found = len <= (size_t)(cursor->end - cursor->at) && !memcmp(cursor->at, word, len);
	cursor->at += found ? len : 0;
	return found;
}

static bool take_escape(struct cursor *cursor)
{
	if (!take(cursor, "u"))
		return take(cursor, "\"\\/bfnrt");
	for (int i = 0; i < 4; i++)
		if (!take(cursor, "0123456789abcdefABCDEF"))
			return false;
	return true;
}

static bool take_rest_of_string(struct cursor *cursor)
{
	while (cursor->at < cursor->end) {
		unsigned char c = (unsigned char)*cursor->at++;
		if (c == '"')
			return true;
		if (c < ' ' || (c == '\\' && !take_escape(cursor)))
			return false;
	}
	return false;
}

static bool take_number(struct cursor *cursor)
{
	static const char digits[] = "0123456789";
	take(cursor, "-");
	if ((!take(cursor, "0") && !take_run(cursor, digits)) ||
	    (take(cursor, ".") && !take_run(cursor, digits)))
		return false;
	if (!take(cursor, "eE"))
		return true;
	take(cursor, "+-");
	return take_run(cursor, digits);
}

static bool take_value(struct cursor *cursor)
{
	if (take_mark(cursor, "\""))
		return take_rest_of_string(cursor);
	bool object = take(cursor, "{");
	if (!object && !take(cursor, "["))
		return take_word(cursor, "true") || take_word(cursor, "false") ||
		       take_word(cursor, "null") || take_number(cursor);
	const char *closing = object ? "}" : "]";
	if (take_mark(cursor, closing))
		return true;
	do {
		bool keyed = !object || (take_mark(cursor, "\"") && take_rest_of_string(cursor) &&
		                         take_mark(cursor, ":"));
		if (!keyed || !take_value(cursor))
			return false;
	} while (take_mark(cursor, ","));
	return take(cursor, closing);
}

bool fuzz_is_json(struct text text)
{
	if (text.len == 0 || !fuzz_is_utf8(text))
		return false;
	struct cursor cursor = {text.data, text.data + text.len};
	bool valid = take_value(&cursor);
	take_run(&cursor, " \t\r\n");
	return valid && cursor.at == cursor.end;
}
