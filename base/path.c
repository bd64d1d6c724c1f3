#include "base/path.h"

#include "base/buf.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
	struct buf path = {.arena = arena};
	buf_add_string(&path, folder);
	if (!text_ends_with(buf_text(&path), "/"))
		buf_add_char(&path, '/');
	buf_add_string(&path, name);
	return buf_string(&path);
}

const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}

const char *path_parent(struct arena *arena, const char *path)
{
	const char *slash = strrchr(path, '/');
	if (!slash)
		return ".";
	return slash == path ? "/"
	                     : arena_string(arena, (struct text){path, (size_t)(slash - path)});
}

const char *path_home(void)
{
	const char *home = getenv("HOME");
	return home && home[0] == '/' ? home : NULL;
}

const char *path_expand(struct arena *arena, const char *path)
{
	const char *home = path_home();
	if (home && path[0] == '~' && (path[1] == '\0' || path[1] == '/'))
		return arena_printf(arena, "%s%s", home, path + 1);
	return path;
}

static const char *anchored(struct arena *arena, const char *base, const char *path)
{
	char here[PATH_MAX];
	if (path[0] == '/')
		return path;
	if (!base)
		base = getcwd(here, sizeof(here)) ? here : "/";
	return path_join(arena, base, path);
}

const char *path_absolute(struct arena *arena, const char *base, const char *path)
{
	struct buf clean = {.arena = arena};
	struct text rest = text_of(anchored(arena, base, path));
	for (struct text part; text_split(&rest, '/', &part);) {
		if (text_is(part, "..")) {
			while (clean.len && clean.data[--clean.len] != '/')
				continue;
		} else if (part.len && !text_is(part, ".")) {
			buf_add_char(&clean, '/');
			buf_add(&clean, part);
		}
	}
	return clean.len ? buf_string(&clean) : "/";
}

const char *path_real(struct arena *arena, const char *base, const char *path)
{
	path = anchored(arena, base, path);
	char *existing = arena_string(arena, text_slice(text_of(path), 0, PATH_MAX));
	char real[PATH_MAX];
	while (!realpath(existing, real)) {
		char *slash = strrchr(existing, '/');
		if (!slash || slash == existing)
			return path_absolute(arena, NULL, path);
		*slash = '\0';
	}
	return path_absolute(arena, NULL, path_join(arena, real, path + strlen(existing)));
}

const char *path_below(const char *folder, const char *path)
{
	size_t len = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
	if (strncmp(folder, path, len) != 0 || (path[len] != '/' && path[len] != '\0'))
		return NULL;
	return path + len + (path[len] == '/');
}

const char *path_from(const char *folder, const char *path)
{
	const char *below = folder && folder[0] && folder[1] ? path_below(folder, path) : NULL;
	return below && *below ? below : path;
}

const char *path_short(struct arena *arena, const char *path)
{
	const char *home = path_home();
	const char *below = home ? path_below(home, path) : NULL;
	return below && *below ? path_join(arena, "~", below) : path;
}
