/* Recognising source code, in any language and without parsing it. */
#pragma once

#include "base/text.h"

/* Whether the word from `start` to `end` is the name in a definition of a function or type. */
bool code_defines(struct text text, size_t start, size_t end);
/* Whether a third of the lines end as only code does. */
bool code_is_likely(struct text text);
