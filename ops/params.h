/* The arguments that an operation takes, as a table, and the check of a call against it. */
#pragma once

#include "base/json.h"

enum param_type {
	PARAM_TEXT,
	PARAM_NUMBER, /* whole, and not negative */
	PARAM_SWITCH,
	PARAM_TEXTS,
	PARAM_LIST, /* the operation checks the elements */
};

/* A table ends with a row that has no name. */
struct param {
	const char *name;
	enum param_type type;
	bool required;
	const char *const *choices; /* NULL-terminated, or NULL for any */
};

/* Checks an object against a table, which is NULL for none. A null member counts as absent. */
bool params_check(const struct param *params, const cJSON *args, struct error *err);
