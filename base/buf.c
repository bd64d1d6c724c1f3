#include "base/buf.h"

#include <stdio.h>
#include <string.h>

char *buf_reserve(struct buf *buf, size_t extra)
{
	if (!buf->data || extra >= buf->capacity - buf->len) {
		buf->capacity = MAX(buf->len + extra + 1, buf->capacity * 2 + 64);
		buf->data = arena_resize(buf->arena, buf->data, buf->capacity);
	}
	return buf->data + buf->len;
}

void buf_add(struct buf *buf, struct text text)
{
	if (text.len == 0)
		return;
	memcpy(buf_reserve(buf, text.len), text.data, text.len);
	buf->len += text.len;
}

void buf_add_string(struct buf *buf, const char *string)
{
	buf_add(buf, text_of(string));
}

void buf_add_char(struct buf *buf, char c)
{
	*buf_reserve(buf, 1) = c;
	buf->len++;
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
	va_list again;
	va_copy(again, args);
	char *end = buf_reserve(buf, strlen(format) + 64);
	size_t room = buf->capacity - buf->len;
	int len = vsnprintf(end, room, format, args);
	if (len > 0 && (size_t)len >= room)
		len = vsnprintf(buf_reserve(buf, (size_t)len), (size_t)len + 1, format, again);
	va_end(again);
	buf->len += (size_t)MAX(len, 0);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	buf_vprintf(buf, format, args);
	va_end(args);
}

void buf_end_line(struct buf *buf)
{
	if (buf->len && buf->data[buf->len - 1] != '\n')
		buf_add_char(buf, '\n');
}

void buf_drop(struct buf *buf, size_t count)
{
	count = MIN(count, buf->len);
	buf->len -= count;
	if (count && buf->len)
		memmove(buf->data, buf->data + count, buf->len);
}

struct text buf_text(const struct buf *buf)
{
	return (struct text){buf->data, buf->len};
}

char *buf_string(struct buf *buf)
{
	*buf_reserve(buf, 0) = '\0';
	return buf->data;
}

void *list_grow(struct arena *arena, void *items, size_t len, size_t *capacity, size_t item_size)
{
	if (items && len < *capacity)
		return items;
	*capacity = *capacity * 2 + 8;
	return arena_resize(arena, items, *capacity * item_size);
}
