/*
 * HTML to Markdown. The input is a page.
 *
 * The product runs gumbo in a child, since it aborts on some pages. Here it runs in this process,
 * where our converter can be watched, and such a page is passed over.
 */
#include "tests/fuzz/fuzz.h"

#include "ingest/document/document.h"
#include "ingest/document/html.h"
#include "ingest/document/html_parse.h"

#include <setjmp.h>

static jmp_buf gumbo_gave_up;

void on_assertion(void) __asm__("__assert_fail");
void on_assertion(void)
{
	longjmp(gumbo_gave_up, 1);
}

static void *allocate(void *arena, size_t size)
{
	return arena_resize(arena, NULL, size);
}

static void release(void *arena, void *memory)
{
	arena_release(arena, memory);
}

static const GumboNode *parse(struct arena *arena, struct text html)
{
	const GumboOptions options = {allocate, release, arena, .tab_stop = 8,
	                              .fragment_context = GUMBO_TAG_LAST};
	if (setjmp(gumbo_gave_up))
		return NULL;
	return gumbo_parse_with_options(&options, html.len ? html.data : "", html.len)->root;
}

REPLACE(html_parse);
bool stand_in_html_parse(struct text html, html_converter *convert, struct buf *out,
                         struct error *err)
{
	/* The real one checks its limits, and gets as far as the fork that the jail refuses. */
	REQUIRE(!real_html_parse(html, convert, out, err));
	if (!text_contains(text_of(err->message), "cannot start"))
		return false;
	struct arena arena = {0};
	const GumboNode *root = parse(&arena, html);
	bool ok = root && convert(root, out, err);
	arena_free(&arena);
	/* gumbo makes any byte of a character reference that overflows. */
	REQUIRE(!ok || fuzz_is_utf8(buf_text(out)) || text_contains(html, "&#"));
	REQUIRE(!ok || text_count(buf_text(out), '\0') == 0);
	return ok;
}

void fuzz_one(struct arena *arena, struct text input)
{
	static const char *const types[] = {"text/html", "text/html", "", "application/json"};
	struct document page = {.content = input,
	                        .fd = -1,
	                        .type = text_of(types[input.len % COUNT(types)]),
	                        .cancel = -1};
	struct error err;
	struct body body;
	bool unfit;
	if (document_read(arena, NULL, &page, &body, &unfit, &err))
		fuzz_unpack(arena, &body);
}
