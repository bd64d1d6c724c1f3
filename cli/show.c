#include "cli/command.h"

static const struct option_spec options[] = {{"lines", OPTION_TEXT}, {"match", OPTION_TEXT}, {0}};

static bool run(struct invocation *invocation, struct error *err)
{
	json_add_string(invocation->options, "ref", invocation->operands.items[0]);
	if (!command_invoke(invocation, &op_read, err))
		return false;
	/* The shell's prompt gets a line of its own. A pipe gets the very bytes. */
	if (invocation->printer.style == PRINT_TERMINAL)
		buf_end_line(&invocation->printer.out);
	return true;
}

const struct command show_command = {"show", options, 1, 1, run};
