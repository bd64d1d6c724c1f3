#include "cli/command.h"

static const struct option_spec options[] = {
	{"session", OPTION_TEXT}, {"host", OPTION_TEXT},
	{"kind", OPTION_TEXT},    {"file", OPTION_TEXT},
	{"failed", OPTION_FLAG},  {"limit", OPTION_NUMBER},
	{"json", OPTION_FLAG},    {0},
};

static bool run(struct invocation *invocation, struct error *err)
{
	return command_invoke(invocation, &op_log, err);
}

const struct command log_command = {"log", options, 0, 0, run};
