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
/* Setting up zstd costs a hook more than all its other work on a text this short, as most are. So
 * such a text is only wrapped, and is compressed when it enters the database. */
#define BLOCK_WRAPPED_MAX ((size_t)2 << 10)

struct block {
	size_t size;
	size_t newlines;
	struct text packed; /* one zstd frame */
};

/* zstd's levels. The second takes a fifth longer than the first, and saves a twenty-fifth. */
enum block_effort {
	BLOCK_QUICK = 1, /* where a host or a command waits */
	BLOCK_TIGHT = 3,
	BLOCK_FOR_GOOD = 6, /* in the background, for what never expires: saves a ninth */
};

/* Compresses text onto a row of blocks. */
void block_pack(struct buf *row, struct text text, enum block_effort effort);
/* Adds a short text as it is, in a frame that any reader of zstd takes. */
void block_wrap(struct buf *row, struct text text);
/* The text of a block that block_wrap() made, or else an empty one. */
struct text block_unwrap(const struct block *block);
/* Adds a block that is packed already. */
void block_append(struct buf *row, const struct block *block);
/* Takes the first block off a row. False if no whole block is there. */
bool block_next(struct text *row, struct block *block);
/* Adds a block's text to `out`. False if it is damaged. */
bool block_unpack(struct text packed, struct buf *out);
