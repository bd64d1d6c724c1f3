#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void (*fatal_handler)(const char *message);

PRINTF_LIKE(3, 0)
static void describe(struct error *err, const char *cause, const char *format, va_list args)
{
	int len = vsnprintf(err->message, sizeof(err->message), format, args);
	int room = (int)sizeof(err->message) - len;
	if (cause && len >= 0 && room > (int)sizeof(": "))
		snprintf(err->message + len, (size_t)room, ": %.*s", room - (int)sizeof(": "),
		         cause);
}

void error_fill(struct error *err, enum error_kind kind, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	err->kind = kind;
	describe(err, NULL, format, args);
	va_end(args);
}

void error_fill_errno(struct error *err, const char *format, ...)
{
	int number = errno;
	va_list args;
	va_start(args, format);
	err->kind = number == ENOENT ? ERROR_MISSING : ERROR_FAILED;
	describe(err, strerror(number), format, args);
	va_end(args);
}

void error_prepend(struct error *err, const char *format, ...)
{
	struct error cause = *err;
	va_list args;
	va_start(args, format);
	describe(err, cause.message, format, args);
	va_end(args);
}

void error_fatal(const char *message)
{
	if (fatal_handler)
		fatal_handler(message);
	fprintf(stderr, "context-mode: %s\n", message);
	_exit(1);
}

void error_on_fatal(void (*handler)(const char *message))
{
	fatal_handler = handler;
}
