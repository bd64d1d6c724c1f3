/*
 * Blocks: the pieces in which text is compressed, each readable alone.
 *
 * Every block of a text but the last holds BLOCK_SIZE bytes. In a row of blocks,
 * each has a header of three 32-bit numbers: its size, newlines and packed size.
 */
#pragma once

#include "base/buf.h"

/* Small enough to unpack for one snippet, large enough to compress well. */
#define BLOCK_SIZE ((size_t)32 << 10)
#define BLOCK_HEADER_SIZE 12
/* No block in a row takes more. */
#define BLOCK_PACKED_MAX (BLOCK_HEADER_SIZE + BLOCK_SIZE + 1024)

struct block {
	size_t size;
	size_t newlines;
	struct text packed; /* one zstd frame */
};

/* Compresses text onto a row of blocks, and gives its number of newlines. */
size_t block_pack(struct buf *row, struct text text);
/* Adds a block that is packed already. */
void block_append(struct buf *row, const struct block *block);
/* Takes the first block off a row. False if no whole block is there. */
bool block_next(struct text *row, struct block *block);
/* Adds a block's text to `out`. False if it is damaged. */
bool block_unpack(struct text packed, struct buf *out);
