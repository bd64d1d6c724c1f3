/* Which word a mistyped one may have meant. */
#pragma once

#include "base/text.h"

/* Give it `typed`, then offer it each word that would have been right. */
struct suggestion {
	struct text typed;
	const char *best; /* NULL while none is near */
	size_t slips;
};

void suggest_consider(struct suggestion *suggestion, const char *word);
