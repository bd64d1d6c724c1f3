#include "digest/html.h"

#include "digest/clean.h"

#include <string.h>

enum {
	TAG_BYTES = 12,    /* longer than any name below */
	TEXT_BYTES = 8192, /* twice the usual budget */
};

/* Elements whose text is not the page's own. */
static const char *const hidden_tags[] = {"script", "style",    "svg",      "nav",
                                          "select", "template", "noscript", NULL};
/* Tags that may stand inside a word. */
static const char *const inline_tags[] = {"a", "b", "i", "em", "strong", "span", "code", NULL};
static const char *const entities[][2] = {
	{"&amp;", "&"},  {"&lt;", "<"},  {"&gt;", ">"},   {"&quot;", "\""},
	{"&nbsp;", " "}, {"&#39;", "'"}, {"&#x27;", "'"},
};

enum state {
	IN_TEXT,
	IN_NAME,
	IN_TAG,
	IN_COMMENT,
	ENDED
};

struct excerpt {
	struct buf title, words;
	enum state state;
	char tag[TAG_BYTES];
	size_t tag_len;
	size_t dashes;
	int hidden; /* the position in hidden_tags of the element that we are in, or -1 */
	bool in_title;
	bool seen_main;
	int64_t size;
};

bool excerpt_starts(struct text text)
{
	text = text_slice(text, 0, strlen("<!doctype html"));
	return text_find_folded(text, TEXT("<!doctype html")) == 0 ||
	       text_find_folded(text, TEXT("<html")) == 0;
}

struct excerpt *excerpt_new(struct arena *arena)
{
	struct excerpt *excerpt = arena_alloc(arena, sizeof *excerpt);
	excerpt->title.arena = excerpt->words.arena = arena;
	excerpt->hidden = -1;
	return excerpt;
}

static void add_byte(struct excerpt *excerpt, char c)
{
	struct buf *to = excerpt->in_title ? &excerpt->title : &excerpt->words;
	bool space = ascii_is_space(c);
	if (excerpt->hidden >= 0 || to->len >= TEXT_BYTES ||
	    (space && (!to->len || to->data[to->len - 1] == ' ')))
		return;
	buf_add_char(to, (char)(space ? ' ' : c));
	for (size_t i = 0; c == ';' && i < COUNT(entities); i++) {
		if (text_ends_with(buf_text(to), entities[i][0])) {
			to->len -= strlen(entities[i][0]);
			buf_add_string(to, entities[i][1]);
		}
	}
}

/* Acts on a tag whose name has been read, and gives the state for the rest of it. */
static enum state read_name(struct excerpt *excerpt)
{
	struct text tag = {excerpt->tag, excerpt->tag_len};
	bool closes = text_starts_with(tag, "/");
	struct text name = text_from(tag, closes);
	if (excerpt->hidden >= 0) {
		if (closes && text_is(name, hidden_tags[excerpt->hidden]))
			excerpt->hidden = -1;
		return excerpt->hidden >= 0 ? IN_TEXT : IN_TAG;
	}
	if (text_is(tag, "/html"))
		return ENDED;
	if (text_is(tag, "main") && !excerpt->seen_main) {
		excerpt->words.len = 0;
		excerpt->seen_main = true;
	}
	excerpt->in_title = text_is(tag, "title") && !excerpt->title.len;
	if (text_lookup(name, inline_tags) < 0)
		add_byte(excerpt, ' ');
	excerpt->hidden = text_lookup(tag, hidden_tags);
	return IN_TAG;
}

static enum state step(struct excerpt *excerpt, char c)
{
	enum state state = excerpt->state;
	if (state == IN_COMMENT) {
		bool ends = c == '>' && excerpt->dashes >= 2;
		excerpt->dashes = c == '-' ? excerpt->dashes + 1 : 0;
		return ends ? IN_TEXT : IN_COMMENT;
	}
	if (state == IN_NAME && !ascii_is_space(c) && c != '>' && c != '<') {
		if (excerpt->tag_len < TAG_BYTES)
			excerpt->tag[excerpt->tag_len++] = ascii_lower(c);
		bool comment = text_is((struct text){excerpt->tag, excerpt->tag_len}, "!--");
		return comment && excerpt->hidden < 0 ? IN_COMMENT : IN_NAME;
	}
	if (state == IN_NAME)
		state = read_name(excerpt);
	if (state != IN_TEXT)
		return state == IN_TAG && c == '>' ? IN_TEXT : state;
	excerpt->tag_len = 0;
	if (c == '<')
		return IN_NAME;
	add_byte(excerpt, c);
	return IN_TEXT;
}

void excerpt_feed(struct excerpt *excerpt, struct text piece)
{
	size_t at = 0;
	for (; at < piece.len && excerpt->state != ENDED; at++)
		excerpt->state = step(excerpt, piece.data[at]);
	excerpt->size += (int64_t)at;
}

int64_t excerpt_size(const struct excerpt *excerpt)
{
	return excerpt->size;
}

void excerpt_write(const struct excerpt *excerpt, size_t budget, struct buf *out)
{
	size_t end = out->len + budget;
	digest_add_labelled(out, "Title: ", buf_text(&excerpt->title), budget / 4);
	digest_add_labelled(out, "Text: ", buf_text(&excerpt->words), end - out->len);
}
