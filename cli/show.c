#include "cli/command.h"

static const struct option_spec options[] = {{"lines", OPTION_TEXT}, {"match", OPTION_TEXT}, {0}};

static bool run(struct invocation *invocation, struct error *err)
{
	json_add_string(invocation->options, "ref", invocation->operands.items[0]);
	return command_invoke(invocation, &op_read, err);
}

const struct command show_command = {"show", options, 1, 1, run};
