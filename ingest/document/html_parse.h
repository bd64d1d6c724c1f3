/*
 * Parsing HTML through gumbo. It has no limits of its own, and aborts on some malformed pages, so
 * it runs in a child process.
 */
#pragma once

#include "base/buf.h"

#include <gumbo.h>

/* gumbo's work for each tag grows with the depth. Browsers stop nesting at 512. */
#define HTML_DEPTH_MAX 1000

typedef bool html_converter(const GumboNode *root, struct buf *out, struct error *err);

/* Calls `convert` in the child, and fills `out`, which must be empty, with what it wrote. */
bool html_parse(struct text html, html_converter *convert, struct buf *out, struct error *err);
/* The value of an element's attribute. Its data is NULL if there is none. */
struct text html_attribute(const GumboNode *element, const char *name);
bool html_too_deep(struct error *err);
