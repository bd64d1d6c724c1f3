#include "store/root.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/redact.h"

#include <stdlib.h>

/* A few hundred faults. A log past this size keeps its newer half. */
#define ERROR_LOG_MAX ((size_t)64 << 10)

const char *root_from(struct arena *arena, const char *dir, const char *data_dir, struct error *err)
{
	if (text_trim(text_of(dir)).len) {
		if (dir[0] == '/')
			return dir;
		error_fill(err, ERROR_FAILED,
		           "CONTEXT_MODE_DIR must be an absolute path, not \"%s\"; "
		           "CONTEXT_MODE_DATA_DIR takes ~ and relative paths",
		           dir);
		return NULL;
	}
	struct text given = text_trim(text_of(data_dir));
	const char *root =
		path_expand(arena, given.len ? arena_string(arena, given) : "~/.context-mode");
	if (!text_starts_with(text_of(root), "~/"))
		return path_absolute(arena, NULL, root);
	error_fill(err, ERROR_FAILED, "HOME is not set; set it, or CONTEXT_MODE_DIR");
	return NULL;
}

const char *root_find(struct arena *arena, struct error *err)
{
	return root_from(arena, getenv("CONTEXT_MODE_DIR"), getenv("CONTEXT_MODE_DATA_DIR"), err);
}

const char *root_error_log(struct arena *arena, const char *root)
{
	return path_join(arena, root, "hook-errors.log");
}

struct text root_read_errors(struct arena *arena, const char *root)
{
	struct error ignored;
	struct text log = {0};
	file_read(arena, root_error_log(arena, root), ERROR_LOG_MAX * 16, &log, &ignored);
	return log;
}

void root_log_error(const char *root, const char *program, const char *message)
{
	struct arena arena = {0};
	struct error ignored;
	const char *path = root_error_log(&arena, root);
	struct text log = root_read_errors(&arena, root);
	struct text torn_line;
	if (log.len > ERROR_LOG_MAX) {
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
