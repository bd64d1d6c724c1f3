/*
 * Writing Markdown word by word. Breaks, spaces and markup wait until text follows, so that empty
 * elements leave no trace.
 */
#pragma once

#include "base/buf.h"

/* Starts with `out` and the arenas of its two buffers. */
struct markdown {
	struct buf *out;
	struct buf margin;  /* what each line starts with */
	struct buf opening; /* markup that waits */
	size_t shared;      /* how much of the margin the last line had too */
	int breaks;         /* that wait */
	bool space;         /* likewise */

	/* The caller sets these. */
	const char *bullet; /* waits too, and takes the place of the margin's end */
	int one_line;       /* above 0, as in a heading or a table's row, a break is a space */
};

/* 1 asks for a new line, and 2 for a new paragraph. */
void markdown_break(struct markdown *markdown, int count);
/* Writes the text as it is. */
void markdown_put(struct markdown *markdown, struct text text);
/* Writes the text with each run of white space as one space. */
void markdown_words(struct markdown *markdown, struct text text);

struct markdown_span {
	size_t pending;
	size_t written;
};

/* Markup around what is written between the two calls, if anything is. */
struct markdown_span markdown_open(struct markdown *markdown, struct text markup);
void markdown_close(struct markdown *markdown, struct markdown_span span, struct text markup);

/* Lines that start between the two calls get this mark at the end of their margin. */
void markdown_indent(struct markdown *markdown, struct text mark);
void markdown_outdent(struct markdown *markdown, struct text mark);
