/* The changes to files that a shell command spells out. What its programs do unasked is not seen.
 */
#pragma once

#include "shell/shell.h"

enum change_kind {
	CHANGE_EDITED,
	CHANGE_WRITTEN, /* from the command's own text */
	CHANGE_UNDONE,  /* removed, or restored from git, with all that is below it */
};

struct file_change {
	const char *path; /* absolute */
	enum change_kind kind;
};

typedef LIST(struct file_change) change_list;

/*
 * `script` is the parsed `source`, which is taken to start in `folder`. Of a command that failed,
 * only what cannot have been skipped is given.
 */
change_list shell_edits(struct arena *arena, struct text source, const struct shell_script *script,
                        const char *folder, bool failed);
