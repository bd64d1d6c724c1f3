/* Command-line options, read into a JSON object. */
#pragma once

#include "base/json.h"

enum option_type {
	OPTION_FLAG,
	OPTION_TEXT,
	OPTION_NUMBER,
	OPTION_LIST, /* text that may be given several times */
};

/* A table ends with a row that has no name. */
struct option_spec {
	const char *name; /* without the dashes; also its key in the result */
	enum option_type type;
};

/*
 * Takes "--name", "--name VALUE" and "--name=VALUE", anywhere before a "--". Every table has
 * "--help", also as "-h". The other words go to `operands`. `argv` ends with NULL.
 */
cJSON *options_parse(struct arena *arena, const struct option_spec *specs, char *const *argv,
                     string_list *operands, struct error *err);
