/*
 * How much a run of a program checks. One run is as wide as another only if that is known: any
 * operand, option, variable or folder in which they differ may narrow it. These do not:
 *
 *	verbosity, colour, jobs, redirections, stopping early   -v, NO_COLOR=1, -j8, pytest -x
 *	what starts the program                                 npx, uv run, python -m, timeout 60
 *	dropping a known filter                                 -k name, -run Name, --lib
 *	adding an option that is known to widen                 --workspace, go test -race
 *	paths that hold the other run's                         tests after tests/a.py::b
 *	a folder above                                          npm test after cd web && npm test
 */
#pragma once

#include "shell/programs.h"

struct width {
	const char *folder; /* absolute; expansions stay as they were written */
	text_list scope;    /* its operands: files, tests or targets */
	text_list filters;  /* options that are known to leave something out */
	text_list extras;   /* options that are known to add something */
	text_list settings; /* variables, and options of unknown effect */
	bool picks;         /* its operands only pick among all that it checks with none */
	bool lists_paths;   /* some operand is a path for certain, so that one more only adds */
	bool flat;          /* a folder does not stand for those below it, as for `go test` */
};

/* Of the script's command at `position`, which runs in `folder`. `verb` is no operand. */
struct width width_of(struct arena *arena, const struct shell_script *script, size_t position,
                      struct text verb, const char *folder);
/* For two runs of one program and verb. `builds` if they are builds or tests. */
bool width_covers(const struct width *later, const struct width *earlier, bool builds);
