/* Starting a program: in a session of its own, with default signals and only the descriptors named.
 */
#pragma once

#include <sys/types.h>

struct spawn {
	const char *const *argv; /* the first is looked for on PATH */
	/* These become its first descriptors, with /dev/null for -1. */
	const int *fds;
	int count;
	const char *folder;       /* NULL for ours */
	char *const *environment; /* likewise */
};

/* Gives 0 on failure, and sets errno. */
pid_t spawn_start(const struct spawn *spawn);
/* Waits for its end, and gives the status. */
int spawn_reap(pid_t pid);
/* For one that nobody waits for, so that it leaves no zombie under a server. */
void spawn_reap_later(pid_t pid);
