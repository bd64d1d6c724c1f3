#include "ingest/html_parse.h"

#include "base/library.h"
#include "build.h"
#include "ingest/html.h"

#include <setjmp.h>
#include <time.h>

#define GUMBO_FUNCTIONS(F) F(gumbo_parse_with_options) F(gumbo_tagn_enum) F(gumbo_get_attribute)
LIBRARY(gumbo, GUMBO_SONAME, GUMBO_FUNCTIONS);

/*
 * Depth is not the only way to make gumbo quadratic: thousands of attributes or of misnested tags
 * do too. So it also gets a budget of processor time and of memory, far above what pages need.
 */
#define BUDGET_SECONDS 1
#define BUDGET_BYTES_PER_SECOND 1000000
#define BUDGET_MEMORY ((int64_t)500000000)
#define CHECK_EVERY 1024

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

struct budget {
	struct arena *arena;
	double deadline;
	int64_t held; /* allocations */
	unsigned calls;
	jmp_buf spent;
};

static double processor_seconds(void)
{
	struct timespec now;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* gumbo keeps all its state in what it allocates here, so it can be left by a jump. */
static void *allocate(void *context, size_t size)
{
	struct budget *budget = context;
	if (++budget->held > BUDGET_MEMORY / (int64_t)sizeof(GumboNode) ||
	    (++budget->calls % CHECK_EVERY == 0 && processor_seconds() > budget->deadline))
		longjmp(budget->spent, 1);
	return arena_resize(budget->arena, NULL, size);
}

static void release(void *context, void *memory)
{
	struct budget *budget = context;
	budget->held -= memory != NULL;
	arena_release(budget->arena, memory);
}

static const GumboNode *parse_within(struct budget *budget, struct text html)
{
	const GumboOptions options = {allocate, release, budget, .tab_stop = 8,
	                              .fragment_context = GUMBO_TAG_LAST};
	if (setjmp(budget->spent))
		return NULL;
	return gumbo.gumbo_parse_with_options(&options, html.len ? html.data : "", html.len)->root;
}

bool html_too_deep(struct error *err)
{
	return error_set(err, "its HTML is nested more than %d deep", HTML_DEPTH_MAX);
}

const GumboNode *html_parse(struct arena *arena, struct text html, struct error *err)
{
	bool ok = (html.len <= HTML_MAX ||
	           error_set(err, "its HTML is over the limit of %zu MB", HTML_MAX / 1000000)) &&
	          library_load(&gumbo_library, err) && (is_shallow(html) || html_too_deep(err));
	if (!ok)
		return NULL;
	struct budget budget = {
		.arena = arena,
		.deadline = processor_seconds() + BUDGET_SECONDS +
	                    (double)html.len / BUDGET_BYTES_PER_SECOND,
	};
	const GumboNode *root = parse_within(&budget, html);
	if (!root)
		error_fill(err, ERROR_FAILED, "its HTML takes too much time or memory to parse");
	return root;
}

struct text html_attribute(const GumboNode *element, const char *name)
{
	const GumboAttribute *found =
		gumbo.gumbo_get_attribute(&element->v.element.attributes, name);
	return found ? text_of(found->value) : (struct text){0};
}
