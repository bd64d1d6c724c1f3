#include "base/arena.h"

#include "base/buf.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* Each allocation is its own malloc block, so that it can grow and sanitizers see its ends. */
struct arena_block {
	struct arena_block *older;
	struct arena_block *newer;
	void (*cleanup)(void *);
	alignas(max_align_t) char memory[];
};

static struct arena_block *block_of(void *memory)
{
	return (struct arena_block *)((char *)memory - offsetof(struct arena_block, memory));
}

void *arena_resize(struct arena *arena, void *memory, size_t size)
{
	struct arena_block *block = NULL;
	if (size < SIZE_MAX / 2)
		block = realloc(memory ? block_of(memory) : NULL, sizeof(*block) + size);
	if (!block)
		error_fatal("out of memory");
	if (!memory)
		*block = (struct arena_block){.older = arena->newest};
	if (block->older)
		block->older->newer = block;
	*(block->newer ? &block->newer->older : &arena->newest) = block;
	return block->memory;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	return memset(arena_resize(arena, NULL, size), 0, size);
}

void arena_release(struct arena *arena, void *memory)
{
	if (!memory)
		return;
	struct arena_block *block = block_of(memory);
	if (block->older)
		block->older->newer = block->newer;
	if (arena->newest == block)
		arena->newest = block->older;
	else
		block->newer->older = block->older;
	free(block);
}

void arena_defer(struct arena *arena, void (*cleanup)(void *), void *object)
{
	void **slot = arena_alloc(arena, sizeof(object));
	*slot = object;
	block_of(slot)->cleanup = cleanup;
}

void arena_free(struct arena *arena)
{
	/* All cleanups run before any memory goes, since they may use younger allocations. */
	for (struct arena_block *block = arena->newest; block; block = block->older)
		if (block->cleanup)
			block->cleanup(*(void **)block->memory);
	while (arena->newest) {
		struct arena_block *block = arena->newest;
		arena->newest = block->older;
		free(block);
	}
}

char *arena_string(struct arena *arena, struct text text)
{
	char *copy = arena_resize(arena, NULL, text.len + 1);
	if (text.len)
		memcpy(copy, text.data, text.len);
	copy[text.len] = '\0';
	return copy;
}

struct text arena_text(struct arena *arena, struct text text)
{
	return (struct text){arena_string(arena, text), text.len};
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	struct buf buf = {.arena = arena};
	va_list args;
	va_start(args, format);
	buf_vprintf(&buf, format, args);
	va_end(args);
	return buf_string(&buf);
}
