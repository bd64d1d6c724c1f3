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

/* The passage that `rest` starts with. That is all that is left, or more than PASSAGE_SIZE. */
struct passage passages_next(struct passages *passages, struct text rest);
/* Adds the headings above the last passage, a line each. */
void passages_add_headings(const struct passages *passages, struct buf *out);

/* Whether the word from `start` to `end` is the name in a definition of a function or type. */
bool passage_defines(struct text text, size_t start, size_t end);
/* Whether a third of the lines end as only code does. */
bool passage_looks_like_code(struct text text);
/* Takes colour codes and the like out of the buffer, from `start` on. Lines stay as they are. */
void passage_remove_colours(struct buf *buf, size_t start);
