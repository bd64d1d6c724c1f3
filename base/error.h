/*
 * Errors. A function that can fail takes a `struct error *` last and returns
 * false or NULL. The message says what failed, on what, and what to do.
 *
 * The setters return false, for `return error_set(err, ...)`.
 */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

enum error_kind {
	ERROR_FAILED,
	ERROR_USAGE,   /* the caller's arguments are wrong */
	ERROR_MISSING, /* the file or record does not exist */
	ERROR_BUSY,    /* another process holds a lock */
	ERROR_DAMAGED, /* stored data cannot be read */
	ERROR_NEWER,   /* stored data is in a later version's format */
};

struct error {
	enum error_kind kind;
	char message[1024];
};

void error_fill(struct error *err, enum error_kind kind, const char *format, ...) PRINTF_LIKE(3, 4);
void error_fill_errno(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
void error_prepend(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool error_result(void)
{
	return false;
}

#define error_of(err, kind, ...) (error_fill((err), (kind), __VA_ARGS__), error_result())
#define error_set(err, ...) error_of((err), ERROR_FAILED, __VA_ARGS__)
#define error_usage(err, ...) error_of((err), ERROR_USAGE, __VA_ARGS__)
/* Adds ": " and the description of errno. ENOENT gives ERROR_MISSING. */
#define error_errno(err, ...) (error_fill_errno((err), __VA_ARGS__), error_result())
/* Puts a context and ": " before the message that is there. */
#define error_wrap(err, ...) (error_prepend((err), __VA_ARGS__), error_result())

/* Ends the program with status 1, unless the handler ends it first. */
_Noreturn void error_fatal(const char *message);
void error_on_fatal(void (*handler)(const char *message));
