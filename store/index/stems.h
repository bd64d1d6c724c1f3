/* Stems: the one spelling under which all forms of a word are indexed. */
#pragma once

#include "base/buf.h"

/* A SHA-256 in hex fits. */
#define STEM_MAX 64

struct stems *stems_new(struct arena *arena);
/* A word without case, accents and underscores. It lasts until the next call. */
struct text stems_fold(struct stems *stems, struct text word);
/* The stem of a folded word: English, or Russian for Cyrillic. It lasts until the next call. */
struct text stems_find(struct stems *stems, struct text folded);
/* The next irregular form that has this stem, as "ran" has "run", or an empty text. `*at` starts as
 * 0. */
struct text stems_next_form(struct stems *stems, struct text stem, size_t *at);
/* Changes with the libraries and tables that make stems. */
uint64_t stems_fingerprint(void);
