/* From tree to source. */
#include "base/json.h"

#include <inttypes.h>
#include <math.h>

/* In place of a depth of indentation. */
#define ONE_LINE (-1)
#define EXACT (-2)

static void print_escape(struct buf *out, int32_t code)
{
	if (code == '"' || code == '\\')
		buf_add(out, code == '"' ? TEXT("\\\"") : TEXT("\\\\"));
	else if (code == '\n' || code == '\t')
		buf_add(out, code == '\n' ? TEXT("\\n") : TEXT("\\t"));
	else if (code == UTF8_INVALID)
		buf_add(out, TEXT("\xef\xbf\xbd"));
	else
		buf_printf(out, "\\u%04x", (unsigned)code);
}

static void print_string(struct buf *out, struct text text, int depth)
{
	size_t copied = 0;
	buf_add_char(out, '"');
	for (size_t at = 0, len; at < text.len; at += len) {
		int32_t code = (unsigned char)text.data[at];
		len = code < 0x80 ? 1 : text_decode(text_from(text, at), &code);
		if (code == UTF8_INVALID && depth == EXACT)
			continue;
		/* Some readers take the three characters above ASCII for the end of a line. */
		if (code >= ' ' && code != '"' && code != '\\' && code != 0x85 && code != 0x2028 &&
		    code != 0x2029)
			continue;
		buf_add(out, text_slice(text, copied, at));
		print_escape(out, code);
		copied = at + len;
	}
	buf_add(out, text_from(text, copied));
	buf_add_char(out, '"');
}

static void print_number(struct buf *out, double number)
{
	if (!isfinite(number))
		buf_add(out, TEXT("null"));
	else if (number > -9e18 && number < 9e18 && number == (double)(int64_t)number)
		buf_printf(out, "%" PRId64, (int64_t)number);
	else
		buf_printf(out, "%.15g", number);
}

static void print_break(struct buf *out, int depth)
{
	if (depth >= 0)
		buf_printf(out, "\n%*s", depth * 2, "");
}

static void print_value(struct buf *out, const cJSON *value, int depth)
{
	bool object = cJSON_IsObject(value);
	if (cJSON_IsString(value)) {
		print_string(out, json_as_text(value), depth);
	} else if (cJSON_IsNumber(value)) {
		print_number(out, value->valuedouble);
	} else if (cJSON_IsRaw(value)) {
		buf_add_string(out, value->valuestring);
	} else if (cJSON_IsBool(value)) {
		buf_add_string(out, cJSON_IsTrue(value) ? "true" : "false");
	} else if (object || cJSON_IsArray(value)) {
		int inner = depth < 0 ? depth : depth + 1;
		buf_add_char(out, object ? '{' : '[');
		for (const cJSON *member = value->child; member; member = member->next) {
			print_break(out, inner);
			if (object) {
				print_string(out, text_of(member->string), depth);
				buf_add_string(out, depth < 0 ? ":" : ": ");
			}
			print_value(out, member, inner);
			if (member->next)
				buf_add_char(out, ',');
			else
				print_break(out, depth);
		}
		buf_add_char(out, object ? '}' : ']');
	} else {
		buf_add(out, TEXT("null"));
	}
}

void json_print(struct buf *out, const cJSON *value)
{
	print_value(out, value, ONE_LINE);
}

void json_print_indented(struct buf *out, const cJSON *value)
{
	print_value(out, value, 0);
}

void json_print_exact(struct buf *out, const cJSON *value)
{
	print_value(out, value, EXACT);
}

void json_print_text(struct buf *out, struct text text)
{
	print_string(out, text, ONE_LINE);
}

struct text json_file_text(struct arena *arena, const cJSON *value)
{
	struct buf out = {.arena = arena};
	json_print_indented(&out, value);
	buf_end_line(&out);
	return buf_text(&out);
}
