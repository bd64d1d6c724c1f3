#include "hosts/hook_groups.h"

cJSON *hook_group_add(cJSON *events, const struct hook_group *hook, const char *command)
{
	cJSON *group = json_add_object(json_add_array(events, hook->event), NULL);
	if (hook->matcher)
		json_add_string(group, "matcher", hook->matcher);
	cJSON *handler = json_add_object(json_add_array(group, "hooks"), NULL);
	json_add_string(handler, "type", "command");
	json_add_string(handler, "command", command);
	json_add_int(handler, "timeout", hook->timeout);
	return handler;
}

void hook_groups_add(struct activation *activation, const struct hook_group *hooks, cJSON *events)
{
	for (const struct hook_group *hook = hooks; hook->event; hook++)
		hook_group_add(events, hook, activation_hook_line(activation, hook->program, NULL));
}
