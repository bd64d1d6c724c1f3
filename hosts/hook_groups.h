/* Hooks in the nested form that Claude Code defined, for hosts that run them through a shell. */
#pragma once

#include "hosts/activation.h"

/* Seconds. Hooks take milliseconds, so this only ends one that hangs on a dead disk. */
#define HOOK_TIMEOUT 20

/* A row of a host's table of hooks. The table ends with a row that has no event. */
struct hook_group {
	const char *event;
	const char *program;
	const char *matcher; /* or NULL */
	int timeout;         /* in the host's unit */
};

/* Adds to `events` a member for each row: an array that holds our one group. */
void hook_groups_add(struct activation *activation, const struct hook_group *hooks, cJSON *events);
