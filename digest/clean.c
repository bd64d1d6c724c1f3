#include "digest/clean.h"

#include "base/escape.h"
#include "base/lanes.h"

#include <string.h>

#define ELLIPSIS "…"

/* A bit for each of LANES bytes that needs cleaning. */
static unsigned unclean_at(const char *at)
{
	lanes bytes = lanes_at(at);
	return lanes_bits(lanes_within(bytes, ' ', '~') | lanes_are(bytes, '\t')) ^ LANES_ALL;
}

/* How many bytes at the start need no cleaning. */
static size_t plain_length(struct text line)
{
	size_t len = 0;
	for (; line.len >= LANES && len < line.len; len += LANES) {
		len = MIN(len, line.len - LANES);
		unsigned unclean = unclean_at(line.data + len);
		if (unclean)
			return len + (size_t)__builtin_ctz(unclean);
	}
	while (len < line.len &&
	       ((line.data[len] >= ' ' && line.data[len] <= '~') || line.data[len] == '\t'))
		len++;
	return len;
}

bool digest_clean(struct text line, struct buf *out)
{
	size_t start = out->len;
	bool red = false;
	bool returned = false;
	while (line.len) {
		int32_t code = line.data[0] == ESCAPE ? ESCAPE : ' ';
		size_t len = code == ESCAPE ? escape_length(line) : plain_length(line);
		if (!len)
			len = text_decode(line, &code);
		if (code == ESCAPE) {
			red = red || escape_is_red((struct text){line.data, len});
		} else if (code == '\r') {
			returned = true;
		} else if (code == UTF8_INVALID || (code >= ' ' && (code < 0x7f || code > 0x9f))) {
			if (returned)
				out->len = start;
			returned = false;
			buf_add(out,
			        code == UTF8_INVALID ? TEXT("?") : (struct text){line.data, len});
		}
		line = (struct text){line.data + len, line.len - len};
	}
	return red;
}

/* Where the first control code or second space from `at` on is, or some place before. */
static size_t squeezed_to(const char *data, size_t at, size_t len)
{
	for (; len > LANES && at < len; at += LANES) {
		size_t start = MIN(at, len - LANES);
		lanes bytes = lanes_at(data + start);
		lanes second =
			lanes_are(bytes, ' ') & lanes_within(lanes_at(data + start - 1), 0, ' ');
		unsigned stops =
			lanes_bits(second | lanes_within(bytes, 0, ' ' - 1)) >> (at - start);
		if (stops)
			return at + (size_t)__builtin_ctz(stops);
	}
	return MIN(at, len);
}

static bool is_blank(char c)
{
	return (unsigned char)c <= ' ';
}

size_t digest_squeeze(char *data, size_t len)
{
	size_t kept = 0;
	for (size_t at = 0; at < len;) {
		if (is_blank(data[at])) {
			while (at < len && is_blank(data[at]))
				at++;
			if (!kept || data[kept - 1] != ' ')
				data[kept++] = ' ';
			continue;
		}
		size_t end = squeezed_to(data, at + 1, len);
		if (end == at + 1)
			data[kept] = data[at];
		else if (kept < at)
			memmove(data + kept, data + at, end - at);
		kept += end - at;
		at = end;
	}
	return kept - (kept && data[kept - 1] == ' ');
}

void digest_add_cut(struct buf *out, struct text text, size_t limit)
{
	if (text.len <= limit) {
		buf_add(out, text);
	} else if (limit >= strlen(ELLIPSIS)) {
		buf_add(out, text_head(text, limit - strlen(ELLIPSIS)));
		buf_add_string(out, ELLIPSIS);
	}
}

void digest_add_labelled(struct buf *out, const char *label, struct text text, size_t limit)
{
	struct arena arena = {0};
	struct buf line = {.arena = &arena};
	buf_add_string(&line, label);
	for (struct text part; line.len <= limit && text_split(&text, '\n', &part);) {
		digest_clean(text_trim(part), &line);
		buf_add_char(&line, ' ');
	}
	line.len = digest_squeeze(line.data, line.len);
	if (line.len > strlen(label) && limit > strlen(label) + strlen(ELLIPSIS "\n")) {
		digest_add_cut(out, buf_text(&line), limit - 1);
		buf_add_char(out, '\n');
	}
	arena_free(&arena);
}
