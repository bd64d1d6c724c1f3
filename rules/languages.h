/* The calls with which code starts a command, in each language that we run. */
#pragma once

#include "rules/tokens.h"

/* How a call takes its command. */
enum spawn_form {
	FORM_ANY,     /* one script, or the words of a command */
	FORM_SCRIPT,  /* a script, and then arguments of other kinds */
	FORM_JOINED,  /* strings that make a script when joined by spaces */
	FORM_NAMED,   /* a path, and then all words, of which the first names the program again */
	FORM_SECOND,  /* words, after one argument of another kind */
	FORM_CHAINED, /* a program, to which later calls add words */
};

/* Each list is of words between spaces. */
struct spawn_calls {
	const char *languages;
	unsigned features;  /* of enum code_feature */
	bool bare_calls;    /* a call needs no parentheses */
	const char *module; /* the `common` calls count only in code that names this */
	const char *common;
	const char *calls[FORM_CHAINED + 1];
};

/* `language` is a name as ctx_execute takes it. NULL if it is unknown. */
const struct spawn_calls *spawn_calls_of(const char *language);
