#include "base/file.h"
#include "cli/command.h"
#include "ops/execute.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static int signals[2];

static void pass_on(int number)
{
	int saved = errno;
	file_write_fd(signals[1], (struct text){&(char){(char)number}, 1});
	errno = saved;
}

static bool catch_signals(struct error *err)
{
	static const int passed[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
	if (!file_pipe(signals, err))
		return false;
	for (size_t i = 0; i < COUNT(passed); i++) {
		/* Under nohup, a hangup is to reach neither of us. */
		if (passed[i] != SIGHUP || signal(SIGHUP, SIG_IGN) != SIG_IGN)
			sigaction(
				passed[i],
				&(struct sigaction){.sa_handler = pass_on, .sa_flags = SA_RESTART},
				NULL);
	}
	return true;
}

static bool run(struct invocation *invocation, struct error *err)
{
	struct workspace workspace;
	struct call call = {
		.arena = invocation->arena,
		.workspace = &workspace,
		.printer = &invocation->printer,
		.folder = ".",
		.cancel = -1,
	};
	list_push(call.arena, &invocation->operands, NULL);
	bool ok = workspace_open(&workspace, ".", err) && catch_signals(err) &&
	          execute_program(&call, invocation->operands.items, signals[0], err);
	if (call.warning)
		fprintf(stderr, "context-mode: %s\n", call.warning);
	invocation->status = call.status;
	workspace_close(&workspace);
	return ok;
}

const struct command run_command = {"run", NULL, 1, ANY_NUMBER, run};
