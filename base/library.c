#include "base/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>

static bool resolve(struct library *library, struct error *err)
{
	errno = 0;
	void *handle = dlopen(library->soname, RTLD_LAZY | RTLD_LOCAL);
	if (!handle && errno == ENOMEM)
		return error_errno(err, "cannot load %s", library->soname);
	if (!handle)
		return error_set(err, "cannot load %s; install it again", dlerror());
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
