#include "cli/command.h"

/* An export is JSON with or without the option. */
static const struct option_spec options[] = {{"json", OPTION_FLAG}, {0}};

static bool run(struct invocation *invocation, struct error *err)
{
	invocation->printer = printer_for_stdout(invocation->arena, true);
	return command_invoke(invocation, &op_export, err);
}

const struct command export_command = {"export", options, 0, 0, run};
