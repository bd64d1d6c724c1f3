/* The languages that code can be run in, and how a piece of code becomes a child process. */
#pragma once

#include "base/child.h"

/* Their names, ending in NULL. */
extern const char *const language_names[];

/* The path of the program that would run this language, or NULL with an error that names it. */
const char *language_runtime(struct arena *arena, const char *language, struct error *err);

struct script {
	const char *language;
	struct text code;
	const char *file;     /* an absolute path for FILE_PATH and FILE_CONTENT, or NULL */
	const char *worktree; /* where no temporary file may go */
};

/* Fills in all of a plan but its folder. The plan must then be run, which removes its files. */
bool language_plan(struct arena *arena, const struct script *script, struct child_plan *plan,
                   struct error *err);
