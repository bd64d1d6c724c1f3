#include "base/spawn.h"

#include "base/error.h"
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t spawn_start(const struct spawn *spawn)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	for (int fd = 0; fd < spawn->count; fd++) {
		if (spawn->fds[fd] < 0)
			posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
		else
			posix_spawn_file_actions_adddup2(&actions, spawn->fds[fd], fd);
	}
	if (spawn->folder)
		posix_spawn_file_actions_addchdir_np(&actions, spawn->folder);
	short flags = POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
#ifdef __APPLE__
	flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#else
	posix_spawn_file_actions_addclosefrom_np(&actions, spawn->count);
#endif
	posix_spawnattr_setflags(&attributes, flags);
	sigset_t signals;
	sigfillset(&signals);
	posix_spawnattr_setsigdefault(&attributes, &signals);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);

	pid_t pid;
	int failure = posix_spawnp(&pid, spawn->argv[0], &actions, &attributes,
	                           (char *const *)spawn->argv,
	                           spawn->environment ? spawn->environment : environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	errno = failure;
	return failure ? 0 : pid;
}

int spawn_reap(pid_t pid)
{
	int status = 0;
	while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
		continue;
	return status;
}

static void *reap_in_thread(void *pid)
{
	spawn_reap(*(pid_t *)pid);
	free(pid);
	return NULL;
}

void spawn_reap_later(pid_t pid)
{
	pthread_t thread;
	pid_t *copy = malloc(sizeof(*copy));
	if (!copy)
		error_fatal("out of memory");
	*copy = pid;
	if (pthread_create(&thread, NULL, reap_in_thread, copy) == 0)
		pthread_detach(thread);
	else
		free(copy);
}
