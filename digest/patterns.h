/* The table in patterns.c, which signs.c looks lines up in. */
#pragma once

#include "digest/signs.h"

struct pattern_row {
	enum sign sign;
	const char *anywhere; /* NULL ends the table */
	const char *at_start;
};

extern const struct pattern_row pattern_rows[];
