/* Identifiers: where "parseHTTPHeader_v2" and "sha256" break into parts. */
#pragma once

#include "base/text.h"

/* A longer run of letters is taken in pieces. */
#define WORD_MAX 128

/* Breaks at underscores and at changes of case. Gives the number of parts. */
size_t identifier_parts(struct text word, struct text parts[WORD_MAX]);
bool identifier_is_one_part(struct text word);
/* Where a part changes between letters and digits, if it does so once. Else 0. */
size_t identifier_joint(struct text part);
