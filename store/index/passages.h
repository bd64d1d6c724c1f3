/*
 * Passages: the pieces of a text that are indexed, ranked and quoted.
 *
 * Markdown breaks at headings and around code blocks. Any text breaks at a blank
 * line, a line's end or a word's end once a passage is full.
 */
#pragma once

#include "base/buf.h"

/* On average some 100 lines: the words of a hit should be near each other. */
#define PASSAGE_SIZE ((size_t)6 << 10)
#define HEADING_LEVELS 6
#define HEADING_MAX 120

struct passage {
	size_t size;
	size_t heading; /* how many of its first bytes are heading lines */
	bool fenced;    /* it is a code block, or part of one */
};

/* Starts zeroed, but for `markdown`. */
struct passages {
	bool markdown;
	bool in_line; /* the last passage ended in mid-line */
	char fence;   /* the character that opened the current code block, or 0 */
	size_t fence_len;
	size_t heading_lens[HEADING_LEVELS];
	char headings[HEADING_LEVELS][HEADING_MAX];
};

/* The passage that `rest` starts with. `rest` must be all that is left, or over PASSAGE_SIZE. */
struct passage passages_next(struct passages *passages, struct text rest);
/* Adds the headings above the last passage, a line each. */
void passages_add_headings(const struct passages *passages, struct buf *out);
