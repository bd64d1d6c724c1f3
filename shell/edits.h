/* The changes to files that a shell command spells out: not what its programs do unasked. */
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
 * The script is taken to start in `folder`. Of one that failed, only what cannot have been skipped
 * is given.
 */
change_list shell_edits(struct arena *arena, const struct shell_script *script, const char *folder,
                        bool failed);
