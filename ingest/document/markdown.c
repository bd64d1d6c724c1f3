#include "ingest/document/markdown.h"

/* Deeper lists and quotes are not indented further, so that the output stays linear. */
#define MARGIN_MAX 32

void markdown_break(struct markdown *markdown, int count)
{
	if (markdown->one_line)
		markdown->space = true;
	else if (!markdown->bullet)
		markdown->breaks = MAX(markdown->breaks, count);
}

static void start_line(struct markdown *markdown)
{
	struct buf *out = markdown->out;
	struct text margin = text_slice(buf_text(&markdown->margin), 0, MARGIN_MAX);
	if (out->len && markdown->breaks > 1) {
		buf_add_char(out, '\n');
		buf_add(out, text_slice(margin, 0, markdown->shared));
		while (out->data[out->len - 1] == ' ')
			out->len--;
	}
	if (out->len)
		buf_add_char(out, '\n');
	struct text bullet = text_of(markdown->bullet);
	buf_add(out, text_slice(margin, 0, margin.len - MIN(margin.len, bullet.len)));
	buf_add(out, bullet);
	markdown->shared = margin.len;
}

void markdown_put(struct markdown *markdown, struct text text)
{
	if (markdown->breaks || !markdown->out->len)
		start_line(markdown);
	else if (markdown->space)
		buf_add_char(markdown->out, ' ');
	buf_add(markdown->out, buf_text(&markdown->opening));
	buf_add(markdown->out, text);
	markdown->opening.len = 0;
	markdown->breaks = 0;
	markdown->space = false;
	markdown->bullet = NULL;
}

static size_t space_at(struct text text, size_t at)
{
	if (text.data[at] == '\xc2' && text_starts_with(text_from(text, at), "\xc2\xa0"))
		return 2;
	return ascii_is_space(text.data[at]);
}

void markdown_words(struct markdown *markdown, struct text text)
{
	for (size_t start = 0, end = 0; start < text.len; start = end) {
		while (end < text.len && !space_at(text, end))
			end++;
		if (end > start) {
			markdown_put(markdown, text_slice(text, start, end));
		} else {
			markdown->space = true;
			end += space_at(text, end);
		}
	}
}

struct markdown_span markdown_open(struct markdown *markdown, struct text markup)
{
	struct markdown_span span = {markdown->opening.len, markdown->out->len};
	buf_add(&markdown->opening, markup);
	return span;
}

void markdown_close(struct markdown *markdown, struct markdown_span span, struct text markup)
{
	if (markdown->out->len == span.written)
		markdown->opening.len = span.pending;
	else
		buf_add(markdown->out, markup);
}

void markdown_indent(struct markdown *markdown, struct text mark)
{
	buf_add(&markdown->margin, mark);
}

void markdown_outdent(struct markdown *markdown, struct text mark)
{
	markdown->margin.len -= mark.len;
	markdown->shared = MIN(markdown->shared, markdown->margin.len);
}
