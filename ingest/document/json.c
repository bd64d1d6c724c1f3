#include "ingest/document/json.h"

#include <string.h>
#include <utf8proc.h>

#define ESCAPE_SIZE ((size_t)6)
#define UTF8_MAX 4

/* The UTF-16 unit of the escape that the text starts with, or 0. */
static int32_t escaped_unit(struct text text)
{
	static const char digits[] = "0123456789abcdef";
	if (text.len < ESCAPE_SIZE || !text_starts_with(text, "\\u"))
		return 0;
	int32_t unit = 0;
	for (size_t i = 2; i < ESCAPE_SIZE; i++) {
		const char *digit = memchr(digits, ascii_lower(text.data[i]), sizeof(digits) - 1);
		if (!digit)
			return 0;
		unit = unit * 16 + (int32_t)(digit - digits);
	}
	return unit;
}

/* Writes the escape that the text starts with, and gives its length. */
static size_t write_escape(struct text text, struct buf *out)
{
	int32_t code = escaped_unit(text);
	int32_t low = escaped_unit(text_from(text, ESCAPE_SIZE));
	bool pair = (code & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00;
	if (pair)
		code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
	if (code < 0xa0 || !utf8proc_codepoint_valid(code)) {
		buf_add(out, text_slice(text, 0, 2));
		return 2;
	}
	utf8proc_uint8_t *to = (utf8proc_uint8_t *)buf_reserve(out, UTF8_MAX);
	out->len += (size_t)utf8proc_encode_char(code, to);
	return pair ? 2 * ESCAPE_SIZE : ESCAPE_SIZE;
}

void document_unescape_json(struct buf *in, bool last, struct buf *out)
{
	struct text rest = buf_text(in);
	while (rest.len) {
		const char *slash = memchr(rest.data, '\\', rest.len);
		size_t plain = slash ? (size_t)(slash - rest.data) : rest.len;
		buf_add(out, text_slice(rest, 0, plain));
		rest = text_from(rest, plain);
		if (!slash || (!last && rest.len < 2 * ESCAPE_SIZE))
			break;
		rest = text_from(rest, write_escape(rest, out));
	}
	buf_drop(in, in->len - rest.len);
}
