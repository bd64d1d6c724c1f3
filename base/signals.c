#include "base/signals.h"

#include "base/file.h"

#include <errno.h>
#include <signal.h>

static int ends[2];

static void pass_on(int number)
{
	int saved = errno;
	char byte = (char)number;
	file_write_fd(ends[1], (struct text){&byte, 1});
	errno = saved;
}

static void do_nothing(int number)
{
	(void)number;
}

static void handle(int number, void (*handler)(int))
{
	sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

int signals_catch(const int *numbers, struct error *err)
{
	if (!file_pipe(ends, err))
		return -1;
	for (; *numbers; numbers++)
		if (*numbers != SIGHUP || signal(SIGHUP, SIG_IGN) != SIG_IGN)
			handle(*numbers, pass_on);
	return ends[0];
}

void signals_pass_over(int number)
{
	handle(number, do_nothing);
}
