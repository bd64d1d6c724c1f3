/* Hooks in the nested form that Claude Code defined. */
#pragma once

#include "hosts/describe.h"

/* A row of a host's table of hooks. The table ends with a row that has no event. */
struct hook_group {
	const char *event;
	const char *program;
	const char *matcher; /* or NULL */
	int timeout;         /* in the host's unit */
};

/* Adds to `events` the row's member, an array that holds our one group. Gives its handler. */
cJSON *hook_group_add(cJSON *events, const struct hook_group *hook, const char *command);
/* Likewise for each row, with activation_hook_line() as the command. */
void hook_groups_add(struct activation *activation, const struct hook_group *hooks, cJSON *events);
