#include "store/root.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/redact.h"

#include <stdlib.h>

/* A few hundred faults. A log past this size keeps its newer half. */
#define ERROR_LOG_MAX ((size_t)64 << 10)

const char *root_find(struct arena *arena, struct error *err)
{
	if (process_variable(arena, "CONTEXT_MODE_DIR")) {
		const char *root = getenv("CONTEXT_MODE_DIR");
		if (root && root[0] == '/')
			return root;
		error_fill(err, ERROR_FAILED,
		           "CONTEXT_MODE_DIR must be an absolute path, not \"%s\"; "
		           "CONTEXT_MODE_DATA_DIR takes ~ and relative paths",
		           root ? root : "");
		return NULL;
	}
	const char *root = process_variable(arena, "CONTEXT_MODE_DATA_DIR");
	root = path_expand(arena, root ? root : "~/.context-mode");
	if (!text_starts_with(text_of(root), "~/"))
		return path_absolute(arena, NULL, root);
	error_fill(err, ERROR_FAILED, "HOME is not set; set it, or CONTEXT_MODE_DIR");
	return NULL;
}

const char *root_error_log(struct arena *arena, const char *root)
{
	return path_join(arena, root, "hook-errors.log");
}

void root_log_error(const char *root, const char *program, const char *message)
{
	struct arena arena = {0};
	struct error ignored;
	const char *path = root_error_log(&arena, root);
	struct text log;
	struct text torn_line;
	if (file_read(&arena, path, ERROR_LOG_MAX * 16, &log, &ignored) &&
	    log.len > ERROR_LOG_MAX) {
		log = text_tail(log, ERROR_LOG_MAX / 2);
		text_split(&log, '\n', &torn_line);
		file_replace(path, log, FILE_CACHED, &ignored);
	}

	char *line = arena_printf(&arena, "%s %s: %s\n", clock_iso(&arena, clock_now()), program,
	                          message);
	for (char *c = line; c[1]; c++)
		if ((unsigned char)*c < ' ')
			*c = ' ';
	file_make_folder(root, &ignored);
	int fd = file_open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW, &ignored);
	if (fd >= 0)
		file_write_fd(fd, redact(&arena, text_of(line)));
	file_close(&fd);
	arena_free(&arena);
}
