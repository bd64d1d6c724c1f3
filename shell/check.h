/*
 * Checks: the parts of a shell command whose failure is work left to do, such as a build, a test,
 * a script or a push. Looking around with ls or grep is none.
 */
#pragma once

#include "shell/shell.h"

struct check {
	struct text program; /* or the script that an interpreter runs */
	struct text verb;    /* its subcommand or target; may be empty */
	text_list scope;     /* the files or tests that it is limited to */
	struct text filter;  /* options that narrow it further */
	bool builds;         /* a build, test or install */
	bool experiment;     /* code on the command line, or a script we cannot read */
	bool decides;        /* had it failed, so would the whole command: not so before `| tail` */
	bool suspect;        /* if the whole command failed, this may be why */
};

typedef LIST(struct check) check_list;

check_list check_all(struct arena *arena, const struct shell_script *script);
/* The one to blame if the command failed, or NULL. */
const struct check *check_blamed(const check_list *checks);
/* Whether `later` checks all that `earlier` did. */
bool check_covers(const struct check *later, const struct check *earlier);
