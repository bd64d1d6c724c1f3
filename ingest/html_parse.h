/* Parsing HTML through gumbo, which has no limits of its own. */
#pragma once

#include "base/arena.h"

#include <gumbo.h>

/* gumbo's work for each tag grows with the depth. Browsers stop nesting at 512. */
#define HTML_DEPTH_MAX 1000

/* The root element, or NULL. The tree belongs to the arena. */
const GumboNode *html_parse(struct arena *arena, struct text html, struct error *err);
/* The value of an element's attribute. Its data is NULL if there is none. */
struct text html_attribute(const GumboNode *element, const char *name);
bool html_too_deep(struct error *err);
