/*
 * The subcommands of context-mode. The build finds each by its help file here:
 * a source defines NAME_command, and NAME.txt is its help. The first line of that
 * is "GROUP: summary" for the overview, with one of the groups in main.c.
 */
#pragma once

#include "base/options.h"
#include "ops/op.h"

struct invocation {
	struct arena *arena;
	cJSON *options;
	string_list operands;
	struct printer printer;  /* prints JSON if the command has --json and that was given */
	const struct host *host; /* to call operations for; NULL to detect it */
	const char *session;     /* likewise */
	int status;              /* to exit with, if the command succeeds */
};

#define ANY_NUMBER SIZE_MAX

struct command {
	const char *name;
	const struct option_spec *options; /* NULL if its operands are another command line */
	size_t least;                      /* operands */
	size_t most;
	bool (*run)(struct invocation *invocation, struct error *err);
};

/* A row of the table that scripts/list-commands makes. */
struct listing {
	const struct command *command;
	const char *help;
};

/* Runs an operation in the working folder's project, with the options as its arguments. */
bool command_invoke(struct invocation *invocation, const struct op *op, struct error *err);
/* Likewise in this project. */
bool command_invoke_in(struct invocation *invocation, const struct project *project,
                       const struct op *op, struct error *err);
/* For work that is no operation: a call that shows progress, and then its warning and status. */
struct call command_begin_call(struct invocation *invocation, struct workspace *workspace);
void command_end_call(struct invocation *invocation, const struct call *call, bool ok);

/* Prints a message on standard error, after the program's name. */
void command_tell(const char *message);
/* Before reading standard input: if that is a terminal, says why nothing seems to happen. */
void command_expect_input(void);
