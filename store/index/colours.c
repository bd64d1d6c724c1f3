#include "store/index/colours.h"

#include <string.h>

/* The length of the colour code or cursor movement that `text` starts with, or 0. */
static size_t sequence_length(struct text text)
{
	if (!text_starts_with(text, "\033[") && !text_starts_with(text, "\033("))
		return 0;
	size_t at = 2;
	while (at < text.len && text.data[at] >= ' ' && text.data[at] <= '?')
		at++;
	return at + (at < text.len && text.data[at] > ' ' && text.data[at] <= '~');
}

void colours_remove(struct buf *buf, size_t start)
{
	struct text rest = text_from(buf_text(buf), start);
	const char *first = rest.len ? memchr(rest.data, '\033', rest.len) : NULL;
	if (!first)
		return;
	size_t kept = (size_t)(first - buf->data);
	for (size_t at = kept; at < buf->len;) {
		size_t len =
			buf->data[at] == '\033' ? sequence_length(text_from(buf_text(buf), at)) : 0;
		at += len;
		if (len == 0)
			buf->data[kept++] = buf->data[at++];
	}
	buf->len = kept;
}
