#include "base/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>

/* Debian names the package of libx.so.1 libx1, and a package that replaces it takes that name. */
static void *open_library(const char *soname, struct error *err)
{
	errno = 0;
	void *handle = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
	if (handle)
		return handle;
	const char *dot = strstr(soname, ".so.");
	if (errno == ENOMEM)
		error_fill_errno(err, "cannot load %s", soname);
	else if (dot)
		error_fill(
			err, ERROR_FAILED,
			"cannot load %s. Install its package; on Debian and Ubuntu: apt install %.*s%s",
			dlerror(), (int)(dot - soname), soname, dot + strlen(".so."));
	else
		error_fill(err, ERROR_FAILED, "cannot load %s. Install its package", dlerror());
	return NULL;
}

bool library_is_installed(const char *soname, struct error *err)
{
	return open_library(soname, err) != NULL;
}

static bool resolve(struct library *library, struct error *err)
{
	void *handle = open_library(library->soname, err);
	if (!handle)
		return false;
	for (size_t i = 0; library->names[i]; i++) {
		void *function = dlsym(handle, library->names[i]);
		if (!function)
			return error_set(err, "%s lacks %s", library->soname, library->names[i]);
		memcpy((void **)library->functions + i, &function, sizeof(function));
	}
	return true;
}

bool library_load(struct library *library, struct error *err)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	pthread_mutex_lock(&lock);
	bool loaded = library->loaded = library->loaded || resolve(library, err);
	pthread_mutex_unlock(&lock);
	return loaded;
}
