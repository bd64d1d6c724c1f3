#include "ingest/document/html.h"

#include "ingest/document/html_parse.h"

/* Deeper lists and quotes are not indented further, so that the output stays linear. */
#define MARGIN_MAX 32
/* A longer target is inline data or tracking, not something to follow. */
#define LINK_MAX 300

struct writer {
	struct buf *out;
	struct buf margin;  /* what each line starts with */
	struct buf opening; /* markup that is written only if text follows */
	size_t shared;      /* how much of the margin the last line had too */
	int breaks;         /* owed before more text: 1 for a new line, 2 for a new paragraph */
	bool space;         /* likewise */
	const char *bullet; /* likewise; it takes the place of the margin's end */
	int one_line;       /* inside a heading or a table's row */
	int literal;        /* inside code */
	int content;        /* inside main, article or section */
	int lists;
	int number; /* of the next entry of the list, or 0 for bullets */
	int rows;   /* of the table, so far */
	int depth;
	bool too_deep;
};

static void write_node(struct writer *writer, const GumboNode *node);

static const GumboNode *child(const GumboNode *node, size_t number)
{
	if (!node || node->type != GUMBO_NODE_ELEMENT || number >= node->v.element.children.length)
		return NULL;
	return node->v.element.children.data[number];
}

static GumboTag tag_of(const GumboNode *node)
{
	return node->type == GUMBO_NODE_ELEMENT ? node->v.element.tag : GUMBO_TAG_UNKNOWN;
}

static const GumboNode *find_child(const GumboNode *node, GumboTag tag)
{
	for (size_t i = 0; child(node, i); i++)
		if (tag_of(child(node, i)) == tag)
			return child(node, i);
	return NULL;
}

static struct text text_in(const GumboNode *node)
{
	bool is_text = node && (node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_CDATA ||
	                        node->type == GUMBO_NODE_WHITESPACE);
	return text_of(is_text ? node->v.text.text : NULL);
}

static void owe_breaks(struct writer *writer, int count)
{
	if (writer->one_line)
		writer->space = true;
	else if (!writer->bullet)
		writer->breaks = MAX(writer->breaks, count);
}

static void start_line(struct writer *writer)
{
	struct buf *out = writer->out;
	struct text margin = text_slice(buf_text(&writer->margin), 0, MARGIN_MAX);
	if (out->len && writer->breaks > 1) {
		buf_add_char(out, '\n');
		buf_add(out, text_slice(margin, 0, writer->shared));
		while (out->data[out->len - 1] == ' ')
			out->len--;
	}
	if (out->len)
		buf_add_char(out, '\n');
	struct text bullet = text_of(writer->bullet);
	buf_add(out, text_slice(margin, 0, margin.len - MIN(margin.len, bullet.len)));
	buf_add(out, bullet);
	writer->shared = margin.len;
}

static void put(struct writer *writer, struct text text)
{
	if (writer->breaks || !writer->out->len)
		start_line(writer);
	else if (writer->space)
		buf_add_char(writer->out, ' ');
	buf_add(writer->out, buf_text(&writer->opening));
	buf_add(writer->out, text);
	writer->opening.len = 0;
	writer->breaks = 0;
	writer->space = false;
	writer->bullet = NULL;
}

static size_t space_at(struct text text, size_t at)
{
	if (text.data[at] == '\xc2' && text_starts_with(text_from(text, at), "\xc2\xa0"))
		return 2;
	return ascii_is_space(text.data[at]);
}

static void write_words(struct writer *writer, struct text text)
{
	for (size_t start = 0, end = 0; start < text.len; start = end) {
		while (end < text.len && !space_at(text, end))
			end++;
		if (end > start) {
			put(writer, text_slice(text, start, end));
		} else {
			writer->space = true;
			end += space_at(text, end);
		}
	}
}

static void write_children(struct writer *writer, const GumboNode *node)
{
	for (size_t i = 0; child(node, i); i++)
		write_node(writer, child(node, i));
}

/* Markup around nothing is left out. */
static void write_between(struct writer *writer, const GumboNode *node, struct text before,
                          struct text after)
{
	size_t pending = writer->opening.len;
	size_t written = writer->out->len;
	buf_add(&writer->opening, before);
	write_children(writer, node);
	if (writer->out->len == written)
		writer->opening.len = pending;
	else
		buf_add(writer->out, after);
}

static void write_block(struct writer *writer, const GumboNode *node, const char *mark)
{
	int breaks = writer->lists ? 1 : 2;
	size_t margin = writer->margin.len;
	owe_breaks(writer, breaks);
	buf_add(&writer->margin, text_of(mark));
	write_children(writer, node);
	writer->margin.len = margin;
	writer->shared = MIN(writer->shared, margin);
	owe_breaks(writer, breaks);
}

static void write_content(struct writer *writer, const GumboNode *node, const char *mark)
{
	writer->content++;
	write_block(writer, node, mark);
	writer->content--;
}

static void write_heading(struct writer *writer, const GumboNode *node, const char *mark)
{
	owe_breaks(writer, 2);
	struct text before = text_of(writer->one_line++ ? NULL : mark);
	write_between(writer, node, before, TEXT(""));
	writer->one_line--;
	owe_breaks(writer, 2);
}

/* The page's own header is its banner and menu, but may hold its title. */
static void write_header(struct writer *writer, const GumboNode *node, const char *mark)
{
	const GumboNode *title = find_child(node, GUMBO_TAG_H1);
	if (writer->content)
		write_block(writer, node, mark);
	else if (title)
		write_node(writer, title);
}

static void write_emphasis(struct writer *writer, const GumboNode *node, const char *mark)
{
	struct text stars = text_of(writer->literal ? NULL : mark);
	write_between(writer, node, stars, stars);
}

static void write_code(struct writer *writer, const GumboNode *node, const char *mark)
{
	struct text tick = text_of(writer->literal++ ? NULL : mark);
	write_between(writer, node, tick, tick);
	writer->literal--;
}

static void write_link(struct writer *writer, const GumboNode *node, const char *mark)
{
	static const char *const permalinks[] = {"#", "¶", "§", "🔗", NULL};
	struct text target = text_trim(html_attribute(node, "href"));
	if (text_contains(target, "#") && !child(node, 1) &&
	    text_lookup(text_trim(text_in(child(node, 0))), permalinks) >= 0)
		return;
	if (writer->literal || !target.len || target.len > LINK_MAX || target.data[0] == '#' ||
	    text_find_folded(target, TEXT("javascript:")) == 0) {
		write_children(writer, node);
		return;
	}
	char *after = arena_printf(writer->margin.arena, "](%.*s)", TEXT_ARGS(target));
	write_between(writer, node, text_of(mark), text_of(after));
	arena_release(writer->margin.arena, after);
}

static void write_image(struct writer *writer, const GumboNode *node, const char *mark)
{
	(void)mark;
	write_words(writer, html_attribute(node, "alt"));
}

static void write_line(struct writer *writer, const GumboNode *node, const char *mark)
{
	(void)mark;
	owe_breaks(writer, 1);
	write_children(writer, node);
	owe_breaks(writer, 1);
}

static void write_list(struct writer *writer, const GumboNode *node, const char *mark)
{
	int outer = writer->number;
	int64_t start = 1;
	text_to_int(html_attribute(node, "start"), &start);
	writer->number = tag_of(node) == GUMBO_TAG_OL ? (int)MIN(MAX(start, 1), INT16_MAX) : 0;
	owe_breaks(writer, writer->lists++ ? 1 : 2);
	write_block(writer, node, mark);
	owe_breaks(writer, --writer->lists ? 1 : 2);
	writer->number = outer;
}

static void write_entry(struct writer *writer, const GumboNode *node, const char *mark)
{
	owe_breaks(writer, 1);
	if (writer->number)
		mark = arena_printf(writer->margin.arena, "%d. ", writer->number++);
	writer->bullet = writer->one_line ? NULL : mark;
	write_block(writer, node, writer->number ? "   " : "  ");
	writer->bullet = NULL;
}

static void write_table(struct writer *writer, const GumboNode *node, const char *mark)
{
	int outer = writer->rows;
	writer->rows = 0;
	write_block(writer, node, mark);
	writer->rows = outer;
}

/* Whether a row lays out a page, and is no row of data. It looks only a few levels down. */
static bool holds_layout(const GumboNode *node, int levels)
{
	GumboTag tag = tag_of(node);
	bool found = tag == GUMBO_TAG_TABLE || tag == GUMBO_TAG_PRE ||
	             (tag >= GUMBO_TAG_H1 && tag <= GUMBO_TAG_H6);
	for (size_t i = 0; levels && !found && child(node, i); i++)
		found = holds_layout(child(node, i), levels - 1);
	return found;
}

static void write_row(struct writer *writer, const GumboNode *node, const char *mark)
{
	if (writer->one_line || holds_layout(node, 4)) {
		write_block(writer, node, NULL);
		return;
	}
	int cells = 0;
	owe_breaks(writer, 1);
	put(writer, text_of(mark));
	writer->one_line++;
	for (size_t i = 0; child(node, i); i++) {
		if (child(node, i)->type != GUMBO_NODE_ELEMENT)
			continue;
		write_node(writer, child(node, i));
		put(writer, text_of(mark));
		cells++;
	}
	writer->one_line--;
	owe_breaks(writer, 1);
	if (writer->rows++ == 0) {
		put(writer, text_of(mark));
		while (cells--)
			buf_add_string(writer->out, "---|");
		owe_breaks(writer, 1);
	}
}

static struct text language_of(const GumboNode *node)
{
	struct text rest = node ? html_attribute(node, "class") : (struct text){0};
	for (struct text name; text_split(&rest, ' ', &name);)
		if (text_starts_with(name, "language-") || text_starts_with(name, "lang-"))
			return text_from(name, text_find(name, TEXT("-")) + 1);
	return (struct text){0};
}

static void gather_code(struct writer *writer, const GumboNode *node, struct buf *code, int depth)
{
	GumboTag tag = tag_of(node);
	writer->too_deep |= depth > HTML_DEPTH_MAX;
	if (writer->too_deep || tag == GUMBO_TAG_BUTTON || tag == GUMBO_TAG_SCRIPT ||
	    tag == GUMBO_TAG_STYLE)
		return;
	buf_add(code, tag == GUMBO_TAG_BR ? TEXT("\n") : text_in(node));
	for (size_t i = 0; child(node, i); i++)
		gather_code(writer, child(node, i), code, depth + 1);
	if (tag == GUMBO_TAG_DIV || (tag == GUMBO_TAG_CODE && language_of(node).len))
		buf_end_line(code);
}

static void write_listing(struct writer *writer, const GumboNode *node, const char *mark)
{
	struct buf code = {.arena = writer->margin.arena};
	gather_code(writer, node, &code, writer->depth);
	struct text rest = buf_text(&code);
	if (!text_trim(rest).len)
		return;
	struct text fence = text_of(text_contains(rest, mark) ? "``````" : mark);
	struct text language = language_of(find_child(node, GUMBO_TAG_CODE));
	owe_breaks(writer, 2);
	put(writer, fence);
	buf_add(writer->out, language.len ? language : language_of(node));
	for (struct text line; rest.len && text_split(&rest, '\n', &line);) {
		owe_breaks(writer, 1);
		put(writer, line);
	}
	owe_breaks(writer, 1);
	put(writer, fence);
	owe_breaks(writer, 2);
	arena_release(code.arena, code.data);
}

/* An element that is not listed gives its children's text. */
static const struct element {
	void (*write)(struct writer *writer, const GumboNode *node, const char *mark);
	const char *mark;
	bool dropped;
} elements[GUMBO_TAG_LAST] = {
	[GUMBO_TAG_HEAD] = {.dropped = true},
	[GUMBO_TAG_SCRIPT] = {.dropped = true},
	[GUMBO_TAG_NOSCRIPT] = {.dropped = true},
	[GUMBO_TAG_STYLE] = {.dropped = true},
	[GUMBO_TAG_NAV] = {.dropped = true},
	[GUMBO_TAG_SVG] = {.dropped = true},
	[GUMBO_TAG_IFRAME] = {.dropped = true},
	[GUMBO_TAG_SELECT] = {.dropped = true},
	[GUMBO_TAG_MAIN] = {.write = write_content},
	[GUMBO_TAG_ARTICLE] = {.write = write_content},
	[GUMBO_TAG_SECTION] = {.write = write_content},
	[GUMBO_TAG_HEADER] = {.write = write_header},
	[GUMBO_TAG_FOOTER] = {.write = write_header},
	[GUMBO_TAG_P] = {.write = write_block},
	[GUMBO_TAG_DIV] = {.write = write_block},
	[GUMBO_TAG_ASIDE] = {.write = write_block},
	[GUMBO_TAG_ADDRESS] = {.write = write_block},
	[GUMBO_TAG_CENTER] = {.write = write_block},
	[GUMBO_TAG_DETAILS] = {.write = write_block},
	[GUMBO_TAG_FIGURE] = {.write = write_block},
	[GUMBO_TAG_FORM] = {.write = write_block},
	[GUMBO_TAG_HR] = {.write = write_block},
	[GUMBO_TAG_DL] = {.write = write_block},
	[GUMBO_TAG_TD] = {.write = write_block},
	[GUMBO_TAG_TH] = {.write = write_block},
	[GUMBO_TAG_CAPTION] = {.write = write_block},
	[GUMBO_TAG_BLOCKQUOTE] = {.write = write_content, .mark = "> "},
	[GUMBO_TAG_BR] = {.write = write_line},
	[GUMBO_TAG_BUTTON] = {.write = write_line},
	[GUMBO_TAG_DT] = {.write = write_line},
	[GUMBO_TAG_DD] = {.write = write_line},
	[GUMBO_TAG_SUMMARY] = {.write = write_line},
	[GUMBO_TAG_FIGCAPTION] = {.write = write_line},
	[GUMBO_TAG_LEGEND] = {.write = write_line},
	[GUMBO_TAG_H1] = {.write = write_heading, .mark = "# "},
	[GUMBO_TAG_H2] = {.write = write_heading, .mark = "## "},
	[GUMBO_TAG_H3] = {.write = write_heading, .mark = "### "},
	[GUMBO_TAG_H4] = {.write = write_heading, .mark = "#### "},
	[GUMBO_TAG_H5] = {.write = write_heading, .mark = "##### "},
	[GUMBO_TAG_H6] = {.write = write_heading, .mark = "###### "},
	[GUMBO_TAG_B] = {.write = write_emphasis, .mark = "**"},
	[GUMBO_TAG_STRONG] = {.write = write_emphasis, .mark = "**"},
	[GUMBO_TAG_I] = {.write = write_emphasis, .mark = "*"},
	[GUMBO_TAG_EM] = {.write = write_emphasis, .mark = "*"},
	[GUMBO_TAG_DEL] = {.write = write_emphasis, .mark = "~~"},
	[GUMBO_TAG_CODE] = {.write = write_code, .mark = "`"},
	[GUMBO_TAG_KBD] = {.write = write_code, .mark = "`"},
	[GUMBO_TAG_TT] = {.write = write_code, .mark = "`"},
	[GUMBO_TAG_PRE] = {.write = write_listing, .mark = "```"},
	[GUMBO_TAG_A] = {.write = write_link, .mark = "["},
	[GUMBO_TAG_IMG] = {.write = write_image},
	[GUMBO_TAG_UL] = {.write = write_list},
	[GUMBO_TAG_OL] = {.write = write_list},
	[GUMBO_TAG_LI] = {.write = write_entry, .mark = "- "},
	[GUMBO_TAG_TABLE] = {.write = write_table},
	[GUMBO_TAG_TR] = {.write = write_row, .mark = "|"},
};

static void write_node(struct writer *writer, const GumboNode *node)
{
	static const char *const furniture[] = {"navigation", "banner", "contentinfo", "search",
	                                        NULL};
	if (node->type != GUMBO_NODE_ELEMENT) {
		write_words(writer, text_in(node));
		return;
	}
	const struct element *element = &elements[tag_of(node)];
	writer->too_deep |= writer->depth > HTML_DEPTH_MAX;
	if (writer->too_deep || element->dropped ||
	    text_lookup(html_attribute(node, "role"), furniture) >= 0)
		return;
	writer->depth++;
	if (element->write)
		element->write(writer, node, element->mark);
	else
		write_children(writer, node);
	writer->depth--;
}

static bool write_page(const GumboNode *root, struct buf *out, struct error *err)
{
	struct arena arena = {0};
	struct writer writer = {.out = out, .margin.arena = &arena, .opening.arena = &arena};
	const GumboNode *title = find_child(find_child(root, GUMBO_TAG_HEAD), GUMBO_TAG_TITLE);
	if (title)
		write_heading(&writer, title, "# ");
	size_t title_size = out->len;
	write_node(&writer, root);
	buf_end_line(out);

	/* Many pages begin by repeating their title. */
	struct text heading = text_slice(buf_text(out), 0, title_size + 1);
	if (title_size &&
	    text_equals(heading, text_slice(buf_text(out), title_size + 2, 2 * title_size + 3)))
		buf_drop(out, title_size + 2);
	arena_free(&arena);
	return !writer.too_deep || html_too_deep(err);
}

bool html_to_markdown(struct text html, struct buf *out, struct error *err)
{
	return html_parse(html, write_page, out, err);
}
