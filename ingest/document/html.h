/* HTML to Markdown, without navigation, scripts and styles. */
#pragma once

#include "base/buf.h"

/* gumbo's tree takes some 15 times as much memory. */
#define HTML_MAX ((size_t)16000000)

/* Takes UTF-8, and fills the empty `out`. Fails quickly past a limit of size, depth or work. */
bool html_to_markdown(struct text html, struct buf *out, struct error *err);
