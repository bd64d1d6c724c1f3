#include "cli/command.h"

static const struct option_spec options[] = {{"json", OPTION_FLAG}, {0}};

static bool run(struct invocation *invocation, struct error *err)
{
	return command_invoke(invocation, &op_stats, err);
}

const struct command stats_command = {"stats", options, 0, 0, run};
