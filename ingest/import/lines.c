#include "ingest/import/lines.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>

/* Stays in the processor's cache. */
#define PIECE_SIZE ((size_t)128 << 10)

void lines_lose(struct lines *lines)
{
	if (lines->bad++ == 0)
		lines->first_bad = lines->number;
}

static bool read_more(struct lines *lines)
{
	if (lines->start)
		buf_drop(&lines->buffer, lines->start);
	lines->start = 0;
	ssize_t got = file_read_some(lines->fd, PIECE_SIZE, &lines->buffer);
	lines->failure = got < 0 ? errno : 0;
	lines->bytes += MAX(got, 0);
	return got > 0;
}

static bool take_line(struct lines *lines, struct text *line)
{
	bool overlong = false;
	size_t len = 0;
	for (bool more = true; more;) {
		*line = text_from(buf_text(&lines->buffer), lines->start);
		const char *end =
			line->len > len ? memchr(line->data + len, '\n', line->len - len) : NULL;
		len = end ? (size_t)(end - line->data) : line->len;
		if (!end && len > LINES_LONGEST) {
			overlong = true;
			lines->buffer.len = lines->start = len = 0;
		}
		more = !end && read_more(lines);
	}
	struct text rest = text_from(buf_text(&lines->buffer), lines->start);
	*line = text_slice(rest, 0, overlong ? 0 : len);
	lines->start += MIN(len + 1, rest.len);
	lines->number++;
	if (overlong)
		lines_lose(lines);
	return rest.len > 0;
}

bool lines_next(struct lines *lines, struct text *line)
{
	while (take_line(lines, line)) {
		*line = text_trim(text_without_bom(*line));
		if (line->len)
			return true;
	}
	return false;
}
