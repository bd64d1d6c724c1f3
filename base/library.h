/*
 * Shared libraries that are loaded on first use, because loading them costs more
 * than most of our work. A module lists the functions that it calls:
 *
 *	#define GIT_FUNCTIONS(F) F(git_libgit2_init) F(git_repository_discover)
 *	LIBRARY(git, GIT2_SONAME, GIT_FUNCTIONS);
 *
 *	if (library_load(&git_library, err))
 *		git.git_libgit2_init();
 *
 * The build defines each NAME_SONAME for the version whose headers it used.
 */
#pragma once

#include "base/error.h"

struct library {
	const char *soname;
	const char *const *names;
	void *functions;
	bool loaded;
};

#define LIBRARY_POINTER(function) __typeof__(function) *(function);
#define LIBRARY_NAME(function) #function,
#define LIBRARY(name, soname, functions)                                                           \
	static struct {                                                                            \
		functions(LIBRARY_POINTER)                                                         \
	}(name);                                                                                   \
	static const char *const name##_names[] = {functions(LIBRARY_NAME) NULL};                  \
	static struct library name##_library = {(soname), name##_names, &(name), false}

/* May be called again, and from any thread. */
bool library_load(struct library *library, struct error *err);
