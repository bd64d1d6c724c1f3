/* The markup that Claude Code writes into a prompt. */
#pragma once

#include "base/text.h"

/* What stands between the first `open` and the next `close`. Empty if there is no `open`. */
static inline struct text markup_element(struct text text, const char *open, const char *close)
{
	text = text_from(text_from(text, text_find(text, text_of(open))), text_of(open).len);
	return text_slice(text, 0, text_find(text, text_of(close)));
}
