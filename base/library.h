/*
 * Shared libraries that are loaded on first use, because loading them costs more
 * than most of our work. A module lists the functions that it calls:
 *
 *	#define CURL_FUNCTIONS(F) F(curl_easy_init) F(curl_easy_cleanup)
 *	LIBRARY(curl, CURL_SONAME, CURL_FUNCTIONS);
 *
 *	if (library_load(&curl_library, err))
 *		curl.curl_easy_cleanup(curl.curl_easy_init());
 *
 * The build defines each NAME_SONAME for the version whose headers it used, and no other is
 * loaded. A machine may lack the library: the error then names the package to install.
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

/* Both may be called again, and from any thread. */
bool library_load(struct library *library, struct error *err);
bool library_is_installed(const char *soname, struct error *err);
