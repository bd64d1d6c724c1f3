/*
 * The growable string and the growable list. Both live in an arena:
 *
 *	struct buf line = {.arena = arena};
 *	LIST(struct hit) hits = {0};
 *	list_push(arena, &hits, hit);
 *
 * Growing either one moves its contents.
 */
#pragma once

#include "base/arena.h"

#include <stdarg.h>

struct buf {
	struct arena *arena;
	char *data;
	size_t len;
	size_t capacity;
};

/* Room for `extra` more bytes and a NUL. The caller adds what it wrote there to `len`. */
char *buf_reserve(struct buf *buf, size_t extra);

void buf_add(struct buf *buf, struct text text);
void buf_add_string(struct buf *buf, const char *string);
void buf_add_char(struct buf *buf, char c);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(struct buf *buf, const char *format, va_list args) PRINTF_LIKE(2, 0);
/* Adds LF unless the buffer is empty or ends in one. */
void buf_end_line(struct buf *buf);
/* Removes the first `count` bytes. */
void buf_drop(struct buf *buf, size_t count);

struct text buf_text(const struct buf *buf);
/* The contents with a NUL after them. */
char *buf_string(struct buf *buf);

#define LIST(type)                                                                                 \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t len;                                                                        \
		size_t capacity;                                                                   \
	}

#define list_push(arena, list, ...)                                                                \
	((list)->items = list_grow((arena), (list)->items, (list)->len, &(list)->capacity,         \
	                           sizeof(__typeof__(*(list)->items))),                            \
	 (list)->items[(list)->len] = (__VA_ARGS__), (void)(list)->len++)

/* Declares `item` as a pointer to each element in turn. */
#define list_each(item, list)                                                                      \
	for (__typeof__ (&*(list)->items)(item) = (list)->items;                                   \
	     (item) && (item) < (list)->items + (list)->len; (item)++)

void *list_grow(struct arena *arena, void *items, size_t len, size_t *capacity, size_t item_size);

typedef LIST(const char *) string_list;
typedef LIST(struct text) text_list;
typedef LIST(int64_t) int_list;
