#include "cli/command.h"

static const struct option_spec options[] = {{0}};

static bool run(struct invocation *invocation, struct error *err)
{
	json_add_string(invocation->options, "path", invocation->operands.items[0]);
	return command_invoke(invocation, &op_relink, err);
}

const struct command relink_command = {"relink", options, 1, 1, run};
