#include "cli/command.h"

static const struct option_spec options[] = {{"platform", OPTION_TEXT}, {"json", OPTION_FLAG}, {0}};

static bool run(struct invocation *invocation, struct error *err)
{
	const char *platform = json_string(invocation->options, "platform");
	if (platform && !(invocation->host = host_find(platform, err)))
		return false;
	cJSON_DeleteItemFromObjectCaseSensitive(invocation->options, "platform");
	return command_invoke(invocation, &op_upgrade, err);
}

const struct command upgrade_command = {"upgrade", options, 0, 0, run};
