#include "base/json_lift.h"

#include "base/lanes.h"

#include <string.h>

/* cJSON is as quick with a shorter string, and a shorter source has little to gain. */
#define STRING_LEAST 128
#define SOURCE_LEAST 1024

#define HIGH_SURROGATES 0xd800
#define LOW_SURROGATES 0xdc00
#define SURROGATES 0x400L
#define REPLACEMENT 0xfffd

static char *put_character(char *to, long code)
{
	static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
	if (code < 0x80) {
		*to = (char)code;
		return to + 1;
	}
	int more = 1 + (code >= 0x800) + (code >= 0x10000);
	*to++ = (char)(leads[more] | code >> 6 * more);
	while (more--)
		*to++ = (char)(0x80 | (code >> 6 * more & 0x3f));
	return to;
}

/* The character of the escape that `text` starts with, or -1, and in `len` the escape's length. */
static long unescape(struct text text, size_t *len)
{
	static const char plain[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
	                                ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
	*len = 2;
	if (plain[(unsigned char)text.data[1]])
		return plain[(unsigned char)text.data[1]];
	long unit = json_escaped_unit(text);
	*len = 6;
	if (unit < HIGH_SURROGATES || unit >= LOW_SURROGATES + SURROGATES)
		return unit;
	long low = json_escaped_unit(text_from(text, *len)) - LOW_SURROGATES;
	if (unit >= LOW_SURROGATES || low < 0 || low >= SURROGATES)
		return REPLACEMENT;
	*len = 12;
	return 0x10000 + (unit - HIGH_SURROGATES) * SURROGATES + low;
}

/* `inside` is what stands between the quotes. False if an escape is invalid. */
static bool decode(struct text inside, struct lifted_string *string)
{
	char *to = string->data = cJSON_malloc(inside.len + 1);
	if (!to)
		error_fatal("out of memory");
	for (const char *from = inside.data, *end = from + inside.len; from < end;) {
		/* Escapes are seldom far apart. What is copied past one is overwritten. */
		for (; end - from >= LANES; from += LANES, to += LANES) {
			unsigned escapes = lanes_bits(lanes_are(lanes_at(from), '\\'));
			memcpy(to, from, LANES);
			if (escapes) {
				from += __builtin_ctz(escapes);
				to += __builtin_ctz(escapes);
				break;
			}
		}
		while (from < end && *from != '\\')
			*to++ = *from++;
		if (from == end)
			break;
		size_t len;
		long code = unescape((struct text){from, (size_t)(end - from)}, &len);
		if (code < 0) {
			cJSON_free(string->data);
			return false;
		}
		to = put_character(to, code);
		from += len;
	}
	*to = '\0';
	string->len = (size_t)(to - string->data);
	return true;
}

/* cJSON takes every control character for white space. */
static bool follows_key(struct text after)
{
	size_t at = 0;
	while (at < after.len && (unsigned char)after.data[at] <= ' ')
		at++;
	return at < after.len && after.data[at] == ':';
}

static void free_unplaced(void *argument)
{
	struct json_lift *lift = argument;
	for (size_t i = lift->placed; i < lift->strings.len; i++)
		cJSON_free(lift->strings.items[i].data);
}

struct json_lift *json_lift(struct arena *arena, struct text source)
{
	struct json_lift *lift = arena_alloc(arena, sizeof(*lift));
	struct buf rest = {.arena = arena};
	size_t copied = 0;
	size_t number = 0;
	for (size_t at = 0; source.len >= SOURCE_LEAST && at < source.len;) {
		if (source.data[at++] != '"')
			continue;
		struct json_scan scan = {.at = at, .in_string = true};
		if (!json_scan(&scan, source))
			break;
		struct text inside = {source.data + at, scan.at - 1 - at};
		at = scan.at;
		if (follows_key(text_from(source, at)))
			continue;
		struct lifted_string string = {.number = number++};
		if (inside.len < STRING_LEAST || !decode(inside, &string))
			continue;
		list_push(arena, &lift->strings, string);
		buf_add(&rest, text_slice(source, copied, at - 1 - inside.len));
		copied = at - 1;
	}
	if (copied) {
		buf_add(&rest, text_from(source, copied));
		arena_defer(arena, free_unplaced, lift);
	}
	lift->rest = copied ? buf_text(&rest) : source;
	return lift;
}

void json_lift_place(struct json_lift *lift, cJSON *tree)
{
	for (; tree && lift->placed < lift->strings.len; tree = tree->next) {
		const struct lifted_string *string = &lift->strings.items[lift->placed];
		if (tree->child) {
			json_lift_place(lift, tree->child);
		} else if (cJSON_IsString(tree) && lift->passed++ == string->number) {
			cJSON_free(tree->valuestring);
			tree->valuestring = string->data;
			tree->valuedouble = (double)string->len;
			lift->placed++;
		}
	}
}
