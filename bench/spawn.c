/*
 * Times whole processes, interleaved so that all suffer the same noise.
 *
 *	spawn ROUNDS INPUT PROGRAM [ARG...] [-- INPUT PROGRAM [ARG...]]...
 *
 * Each program gets its INPUT file through a pipe, as from a host; "@ROUND@" in it
 * becomes the round's number. Prints each one's median milliseconds and peak kilobytes.
 */
#include "base/file.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define WARM_UP_ROUNDS 3

struct subject {
	struct text input;
	char **argv;
	LIST(double) times;
	long peak;
};

static double now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double run_once(struct subject *subject, int round, char **environment)
{
	struct error err;
	int ends[2];
	char number[16];
	size_t mark = text_find(text_head(subject->input, 1024), TEXT("@ROUND@"));
	snprintf(number, sizeof(number), "%07d", round);
	if (!file_pipe(ends, &err))
		error_fatal(err.message);
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

	double start = now();
	pid_t child;
	if (posix_spawnp(&child, subject->argv[0], &actions, NULL, subject->argv, environment) != 0)
		error_fatal("cannot start the program");
	close(ends[0]);
	file_write_fd(ends[1], text_slice(subject->input, 0, mark));
	if (mark != TEXT_NOT_FOUND && file_write_fd(ends[1], text_of(number)))
		file_write_fd(ends[1], text_from(subject->input, mark + strlen(number)));
	close(ends[1]);
	int status;
	struct rusage usage;
	if (wait4(child, &status, 0, &usage) != child || status != 0)
		error_fatal("the program failed");
	double took = now() - start;

	posix_spawn_file_actions_destroy(&actions);
	subject->peak = MAX(subject->peak, usage.ru_maxrss);
	return took;
}

static int compare(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv, char **environment)
{
	struct arena arena = {0};
	struct error err;
	int64_t rounds;
	LIST(struct subject) subjects = {0};
	if (argc < 4 || !text_to_int(text_of(argv[1]), &rounds) || rounds < 1)
		error_fatal(
			"usage: spawn ROUNDS INPUT PROGRAM [ARG...] [-- INPUT PROGRAM [ARG...]]...");
	signal(SIGPIPE, SIG_IGN);
	for (int i = 2; i + 1 < argc; i++) {
		struct subject subject = {.argv = argv + i + 1};
		if (!file_read(&arena, argv[i], SIZE_MAX, &subject.input, &err))
			error_fatal(err.message);
		list_push(&arena, &subjects, subject);
		while (i < argc && strcmp(argv[i], "--") != 0)
			i++;
		argv[i] = NULL;
	}

	for (int round = 0; round < rounds + WARM_UP_ROUNDS; round++) {
		list_each (subject, &subjects) {
			double took = run_once(subject, round, environment);
			if (round >= WARM_UP_ROUNDS)
				list_push(&arena, &subject->times, took);
		}
	}
	list_each (subject, &subjects) {
		if (!subject->times.items)
			continue;
		qsort(subject->times.items, subject->times.len, sizeof(double), compare);
		printf("%.4f %ld\n", subject->times.items[subject->times.len / 2], subject->peak);
	}
	arena_free(&arena);
	return 0;
}
