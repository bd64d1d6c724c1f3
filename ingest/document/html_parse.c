#include "ingest/document/html_parse.h"

#include "base/file.h"
#include "base/library.h"
#include "build.h"
#include "ingest/document/html.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define GUMBO_FUNCTIONS(F) F(gumbo_parse_with_options) F(gumbo_tagn_enum) F(gumbo_get_attribute)
LIBRARY(gumbo, GUMBO_SONAME, GUMBO_FUNCTIONS);

/*
 * Depth is not the only way to make gumbo quadratic: thousands of attributes or of misnested tags
 * do too. So it also gets a budget of processor time and of memory, far above what pages need.
 */
#define BUDGET_SECONDS 2
#define BUDGET_BYTES_PER_SECOND 1000000
#define BUDGET_ALLOCATIONS 6000000
#define READ_SIZE ((size_t)64 << 10)

/* The child's answer ends with one of these. No text holds a NUL. */
#define END_OF_RESULT TEXT("\0+")
#define END_OF_MESSAGE TEXT("\0-")

enum nesting {
	NESTS,
	EMPTY,    /* has no end tag */
	RAW,      /* holds no tags */
	SIBLING,  /* ends the one before it */
	BOUNDARY, /* which is not looked for beyond this */
};

static const unsigned char nestings[GUMBO_TAG_LAST] = {
	[GUMBO_TAG_AREA] = EMPTY,    [GUMBO_TAG_BASE] = EMPTY,     [GUMBO_TAG_BR] = EMPTY,
	[GUMBO_TAG_COL] = EMPTY,     [GUMBO_TAG_EMBED] = EMPTY,    [GUMBO_TAG_HR] = EMPTY,
	[GUMBO_TAG_IMG] = EMPTY,     [GUMBO_TAG_INPUT] = EMPTY,    [GUMBO_TAG_LINK] = EMPTY,
	[GUMBO_TAG_META] = EMPTY,    [GUMBO_TAG_PARAM] = EMPTY,    [GUMBO_TAG_SOURCE] = EMPTY,
	[GUMBO_TAG_TRACK] = EMPTY,   [GUMBO_TAG_WBR] = EMPTY,      [GUMBO_TAG_SCRIPT] = RAW,
	[GUMBO_TAG_STYLE] = RAW,     [GUMBO_TAG_TEXTAREA] = RAW,   [GUMBO_TAG_XMP] = RAW,
	[GUMBO_TAG_A] = SIBLING,     [GUMBO_TAG_P] = SIBLING,      [GUMBO_TAG_LI] = SIBLING,
	[GUMBO_TAG_DT] = SIBLING,    [GUMBO_TAG_DD] = SIBLING,     [GUMBO_TAG_TR] = SIBLING,
	[GUMBO_TAG_TD] = SIBLING,    [GUMBO_TAG_TH] = SIBLING,     [GUMBO_TAG_OPTION] = SIBLING,
	[GUMBO_TAG_TBODY] = SIBLING, [GUMBO_TAG_UL] = BOUNDARY,    [GUMBO_TAG_OL] = BOUNDARY,
	[GUMBO_TAG_DL] = BOUNDARY,   [GUMBO_TAG_TABLE] = BOUNDARY,
};

struct open_tags {
	unsigned char tags[HTML_DEPTH_MAX];
	size_t depth;
};

static void close_tag(struct open_tags *open, GumboTag tag)
{
	for (size_t at = open->depth; at--;) {
		if (open->tags[at] == tag)
			open->depth = at;
		if (open->tags[at] == tag ||
		    (nestings[tag] == SIBLING && nestings[open->tags[at]] == BOUNDARY))
			return;
	}
}

/* Takes the text up to and including `mark` off `rest`, and gives what came before the mark. */
static struct text skip_past(struct text *rest, struct text mark)
{
	size_t at = MIN(text_find_folded(*rest, mark), rest->len);
	struct text before = text_slice(*rest, 0, at);
	*rest = text_from(*rest, at + mark.len);
	return before;
}

/* An estimate from the tags alone, which is cheap. */
static bool is_shallow(struct text rest)
{
	struct open_tags open = {0};
	for (struct text inside; text_split(&rest, '<', &inside) && rest.len;) {
		if (text_starts_with(rest, "!--")) {
			skip_past(&rest, TEXT("-->"));
			continue;
		}
		bool ends = rest.data[0] == '/';
		struct text name = text_slice(rest, ends, ends);
		while (ends + name.len < rest.len && ascii_is_alnum(name.data[name.len]))
			name.len++;
		if (!name.len || !ascii_is_alpha(name.data[0]) || !text_split(&rest, '>', &inside))
			continue;
		GumboTag tag = gumbo.gumbo_tagn_enum(name.data, (unsigned)name.len);
		if (ends || nestings[tag] == SIBLING)
			close_tag(&open, tag);
		if (ends || nestings[tag] == EMPTY || text_ends_with(inside, "/"))
			continue;
		if (nestings[tag] == RAW)
			for (bool closed = false; rest.len && !closed;) {
				skip_past(&rest, TEXT("</"));
				closed = text_find_folded(text_slice(rest, 0, name.len), name) == 0;
			}
		else if (open.depth == HTML_DEPTH_MAX)
			return false;
		else
			open.tags[open.depth++] = (unsigned char)tag;
	}
	return true;
}

static void *allocate(void *held, size_t size)
{
	void *memory = ++*(int64_t *)held > BUDGET_ALLOCATIONS ? NULL : malloc(size);
	if (!memory && size)
		_exit(1);
	return memory;
}

static void release(void *held, void *memory)
{
	*(int64_t *)held -= memory != NULL;
	free(memory);
}

static _Noreturn void convert_in_child(struct text html, html_converter *convert, int answer)
{
	rlim_t seconds = BUDGET_SECONDS + html.len / BUDGET_BYTES_PER_SECOND;
	setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
	setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
	close(STDERR_FILENO);
	int64_t held = 0;
	const GumboOptions options = {allocate, release, &held, .tab_stop = 8,
	                              .fragment_context = GUMBO_TAG_LAST};
	const GumboOutput *parsed =
		gumbo.gumbo_parse_with_options(&options, html.len ? html.data : "", html.len);
	struct arena arena = {0};
	struct buf out = {.arena = &arena};
	struct error err;
	bool ok = convert(parsed->root, &out, &err);
	file_write_fd(answer, ok ? buf_text(&out) : text_of(err.message));
	file_write_fd(answer, ok ? END_OF_RESULT : END_OF_MESSAGE);
	_exit(0);
}

static bool ask_child(struct text html, html_converter *convert, struct buf *out, struct error *err)
{
	int ends[2];
	if (!file_pipe(ends, err))
		return false;
	pid_t child = fork();
	if (child == 0) {
		close(ends[0]);
		convert_in_child(html, convert, ends[1]);
	}
	bool ok = child > 0 || error_errno(err, "cannot start a process to parse its HTML");
	close(ends[1]);
	while (ok && file_read_some(ends[0], READ_SIZE, out) > 0)
		continue;
	close(ends[0]);
	while (ok && waitpid(child, NULL, 0) < 0 && errno == EINTR)
		continue;
	return ok;
}

bool html_too_deep(struct error *err)
{
	return error_set(err, "its HTML is nested more than %d deep", HTML_DEPTH_MAX);
}

bool html_parse(struct text html, html_converter *convert, struct buf *out, struct error *err)
{
	if (html.len > HTML_MAX)
		return error_set(err, "its HTML is over the limit of %zu MB", HTML_MAX / 1000000);
	if (!library_load(&gumbo_library, err))
		return false;
	if (!is_shallow(html))
		return html_too_deep(err);
	if (!ask_child(html, convert, out, err))
		return false;
	struct text answer = buf_text(out);
	out->len -= MIN(out->len, END_OF_RESULT.len);
	struct text end = text_from(answer, out->len);
	if (text_equals(end, END_OF_MESSAGE))
		return error_set(err, "%s", buf_string(out));
	return text_equals(end, END_OF_RESULT) ||
	       error_set(err, "its HTML is too tangled to parse");
}

struct text html_attribute(const GumboNode *element, const char *name)
{
	const GumboAttribute *found =
		gumbo.gumbo_get_attribute(&element->v.element.attributes, name);
	return found ? text_of(found->value) : (struct text){0};
}
