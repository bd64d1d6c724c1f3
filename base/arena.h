/*
 * Arenas: memory that is freed together, at the end of one event or request.
 *
 * A zeroed struct is an empty arena. One thread uses an arena at a time, and an
 * arena that holds anything must not be copied. Allocation does not fail: when
 * memory runs out, the program ends through error_fatal().
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct arena {
	struct arena_block *newest;
};

/* Zeroed memory. */
void *arena_alloc(struct arena *arena, size_t size);
/* Resizes memory of this arena, or allocates if `memory` is NULL. New bytes are not zeroed. */
void *arena_resize(struct arena *arena, void *memory, size_t size);
/* Gives back one allocation early. NULL is ignored. */
void arena_release(struct arena *arena, void *memory);
/* Has arena_free() call `cleanup(object)`. The newest runs first. */
void arena_defer(struct arena *arena, void (*cleanup)(void *), void *object);
/* Frees everything, and leaves the arena empty and usable. */
void arena_free(struct arena *arena);

/* Copies. Each ends in a NUL that its length does not count. */
char *arena_string(struct arena *arena, struct text text);
struct text arena_text(struct arena *arena, struct text text);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
