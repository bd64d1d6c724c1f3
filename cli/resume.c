#include "cli/command.h"

static const struct option_spec options[] = {{"session", OPTION_TEXT}, {0}};

static bool run(struct invocation *invocation, struct error *err)
{
	return command_invoke(invocation, &op_resume, err);
}

const struct command resume_command = {"resume", options, 0, 0, run};
