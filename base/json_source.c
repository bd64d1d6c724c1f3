/* Finding values in JSON source, for what a tree cannot tell: their bounds and exact spelling. */
#include "base/json.h"

#include <string.h>

/* Moves past the closing quote of the string that the scan is in, or to the end of the input. */
static void scan_string(struct json_scan *scan, struct text text)
{
	const char *quote = memchr(text.data + scan->at, '"', text.len - scan->at);
	if (!quote) {
		scan->at = text.len;
		return;
	}
	size_t backslashes = 0;
	while (*(quote - backslashes - 1) == '\\')
		backslashes++;
	scan->in_string = backslashes % 2;
	scan->at = (size_t)(quote - text.data) + 1;
}

bool json_scan(struct json_scan *scan, struct text text)
{
	while (scan->at < text.len) {
		if (scan->in_string) {
			scan_string(scan, text);
			if (!scan->in_string && scan->depth == 0)
				return true;
			continue;
		}
		char c = text.data[scan->at++];
		scan->commas += c == ',';
		if (c == '"') {
			scan->in_string = true;
			scan->string_at = scan->at;
		} else if (c == '{' || c == '[') {
			scan->depth++;
			scan->deepest = MAX(scan->deepest, scan->depth);
		} else if ((c == '}' || c == ']') && (scan->depth == 0 || --scan->depth == 0)) {
			return true;
		}
	}
	return false;
}

/* cJSON takes every control character for white space. */
static bool is_blank(char c)
{
	return (unsigned char)c <= ' ';
}

static bool is_next(struct text *rest, const char *characters)
{
	while (rest->len && is_blank(rest->data[0]))
		*rest = text_from(*rest, 1);
	return rest->len && strchr(characters, rest->data[0]);
}

static struct text take_value(struct text *rest)
{
	struct json_scan scan = {0};
	if (is_next(rest, "{[\""))
		json_scan(&scan, *rest);
	else
		while (scan.at < rest->len && !is_blank(rest->data[scan.at]) &&
		       !strchr(",]}", rest->data[scan.at]))
			scan.at++;
	struct text value = text_slice(*rest, 0, scan.at);
	*rest = text_from(*rest, scan.at);
	return value;
}

bool json_next_source(struct text *rest, struct text *key, struct text *value)
{
	if (!is_next(rest, "{[,"))
		return false;
	*rest = text_from(*rest, 1);
	*key = (struct text){0};
	*value = take_value(rest);
	if (value->len && is_next(rest, ":")) {
		*key = text_slice(*value, 1, value->len - 1);
		*rest = text_from(*rest, 1);
		*value = take_value(rest);
	}
	return value->len > 0;
}
