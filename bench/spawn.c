/*
 * Times whole processes, interleaved so that all suffer the same noise.
 *
 *	spawn FIRST END INPUT PROGRAM [ARG...] [';' INPUT PROGRAM [ARG...]]...
 *
 * In each round from FIRST up to END, each program gets its INPUT file through a pipe, as from a
 * host; every "@ROUND@" in it becomes the round's number. Prints a line for each process, with its
 * milliseconds and peak kilobytes. Linux counts the parent's memory in a child's peak, which is
 * why this is not left to Python.
 */
#include "base/file.h"
#include "base/hash.h"

#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MARK TEXT("@ROUND@")

struct subject {
	const char *input;
	char **argv;
	double milliseconds; /* in the last round */
	long kilobytes;
};

static double now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static struct text read_input(struct arena *arena, const char *path, int64_t round)
{
	struct error err;
	struct text input;
	if (!file_read(arena, path, SIZE_MAX, &input, &err))
		error_fatal(err.message);
	const char *number = arena_printf(arena, "%07" PRId64, round);
	for (struct text rest = input; text_find(rest, MARK) != TEXT_NOT_FOUND;) {
		rest = text_from(rest, text_find(rest, MARK));
		memcpy((char *)rest.data, number, MARK.len);
	}
	return input;
}

static void run_once(struct subject *subject, int64_t round, char **environment)
{
	struct arena arena = {0};
	struct error err;
	int ends[2];
	struct text input = read_input(&arena, subject->input, round);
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
	file_write_fd(ends[1], input);
	close(ends[1]);
	int status;
	struct rusage usage;
	if (wait4(child, &status, 0, &usage) != child || status != 0)
		error_fatal("the program failed");
	subject->milliseconds = now() - start;
	subject->kilobytes = usage.ru_maxrss;

	posix_spawn_file_actions_destroy(&actions);
	arena_free(&arena);
}

int main(int argc, char **argv, char **environment)
{
	struct arena arena = {0};
	int64_t first, end;
	LIST(struct subject) subjects = {0};
	if (argc < 5 || !text_to_int(text_of(argv[1]), &first) ||
	    !text_to_int(text_of(argv[2]), &end))
		error_fatal(
			"usage: spawn FIRST END INPUT PROGRAM [ARG...] [';' INPUT PROGRAM...]...");
	signal(SIGPIPE, SIG_IGN);
	for (int i = 3; i + 1 < argc; i++) {
		struct subject subject = {.input = argv[i], .argv = argv + i + 1};
		list_push(&arena, &subjects, subject);
		while (i < argc && strcmp(argv[i], ";") != 0)
			i++;
		argv[i] = NULL;
	}

	for (int64_t round = first; round < end; round++) {
		/* In strict turns, each of two programs tends to keep to one processor. */
		size_t lead = round == first ? 0 : hash_random();
		for (size_t i = 0; i < subjects.len; i++)
			run_once(&subjects.items[(lead % subjects.len + i) % subjects.len], round,
			         environment);
		list_each (subject, &subjects)
			printf("%.4f %ld\n", subject->milliseconds, subject->kilobytes);
	}
	arena_free(&arena);
	return 0;
}
