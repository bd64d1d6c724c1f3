#include "report/file_edits.h"

#include "base/file.h"
#include "base/path.h"
#include "report/files_named.h"
#include "shell/edits.h"
#include "shell/spelled.h"
#include "store/origin.h"
#include "store/texts.h"

#include <stdlib.h>
#include <string.h>

/* How many commands back a `cd` is looked for, and how far into each. */
#define EARLIER_MAX 24
#define EARLIER_SIZE 2048

struct sought_file {
	struct store *store;
	int64_t since;
	string_list worktrees; /* past and present */
	const char *path;
	const char *tail; /* the path within its worktree, from the slash on; NULL outside any */
};

/* The host may have reached a worktree through a link, or made one in mid-session. */
static bool is_worktree(struct arena *arena, const struct sought_file *file, const char *folder)
{
	const char *real = path_real(arena, NULL, folder);
	list_each (worktree, &file->worktrees)
		if (strcmp(*worktree, folder) == 0 || strcmp(*worktree, real) == 0)
			return true;
	return text_is(text_of(repository_at(arena, real)),
	               file->store->project.repository.identity);
}

static bool is_file(struct arena *arena, const struct sought_file *file, const char *path)
{
	struct text top = text_of(path);
	if (strcmp(path, file->path) == 0)
		return true;
	if (!file->tail)
		return strcmp(path_real(arena, NULL, path), file->path) == 0;
	if (!text_ends_with(top, file->tail) || top.len == strlen(file->tail))
		return false;
	top.len -= strlen(file->tail);
	return is_worktree(arena, file, arena_string(arena, top));
}

/* Whether a path that was taken to start at the worktree's top could be the file from elsewhere. */
static bool fits_below(const struct sought_file *file, const char *worktree, const char *path)
{
	const char *below = path_below(worktree, path);
	return below && text_ends_with(text_of(file->path), below - 1);
}

static bool edit_changes(struct arena *arena, const struct sought_file *file, const char *worktree,
                         struct text paths)
{
	for (struct text typed; text_split(&paths, '\n', &typed);) {
		const char *path = path_absolute(arena, worktree, arena_string(arena, typed));
		/* The session may have started in a subfolder. */
		if (is_file(arena, file, path) ||
		    (!text_starts_with(typed, "/") && fits_below(file, worktree, path) &&
		     !file_exists(path)))
			return true;
	}
	return false;
}

static const char *left_in(struct arena *arena, struct db *db, const struct file_writer *writer)
{
	struct files_named files = {.arena = arena, .worktree = writer->worktree};
	struct origin origin = {.event = writer->event.id, .session = writer->event.session};
	int_list earlier = origin_commands_before(arena, db, &origin, EARLIER_MAX);
	list_each (subject, &earlier)
		files_named_follow(&files, texts_head(arena, db, *subject, EARLIER_SIZE));
	return files.left_in;
}

static bool command_changes(struct arena *arena, const struct sought_file *file,
                            const struct file_writer *writer, struct text command)
{
	struct shell_script script = shell_parse(arena, command);
	bool failed = writer->event.flags & EVENT_FAILED;
	bool elsewhere = false;
	change_list changes = shell_edits(arena, &script, writer->worktree, failed);
	list_each (change, &changes) {
		if (is_file(arena, file, change->path))
			return true;
		elsewhere |= fits_below(file, writer->worktree, change->path);
	}
	const char *folder = elsewhere ? left_in(arena, &file->store->db, writer) : NULL;
	changes = folder ? shell_edits(arena, &script, folder, failed) : (change_list){0};
	list_each (change, &changes)
		if (is_file(arena, file, change->path))
			return true;
	return false;
}

static bool changes_file(const struct sought_file *file, const struct file_writer *writer)
{
	struct arena arena = {0};
	struct text subject = texts_head(&arena, &file->store->db, writer->event.subject, BODY_MAX);
	bool changes = writer->event.kind == EVENT_EDIT
	                       ? edit_changes(&arena, file, writer->worktree, subject)
	                       : command_changes(&arena, file, writer, subject);
	arena_free(&arena);
	return changes;
}

static void add_edits(struct arena *arena, struct sought_file *file, const char *path,
                      file_edit_list *edits)
{
	file->path = path;
	file->tail = NULL;
	list_each (worktree, &file->worktrees) {
		const char *below = path_below(*worktree, path);
		if (below && *below && (!file->tail || below - 1 > file->tail))
			file->tail = below - 1;
	}
	struct db *db = &file->store->db;
	struct text name = text_of(path_name(path));
	struct row *row = writes_query(db, name, file->since);
	struct file_writer last = {0};
	bool changes = false;
	for (struct file_writer writer = {0}; writes_next(arena, db, row, &writer);) {
		const struct event_row *event = &writer.event;
		/* A command that failed with a status has run, and may have written first. */
		if (event->flags & EVENT_FAILED &&
		    (event->kind == EVENT_EDIT || event->exit_code == EXIT_UNKNOWN))
			continue;
		if (!writer.worktree || !*writer.worktree)
			writer.worktree = file->store->project.repository.worktree;
		if (event->kind != EVENT_EDIT || event->subject != last.event.subject ||
		    !text_is(text_of(last.worktree), writer.worktree))
			changes = changes_file(file, &writer);
		last = writer;
		if (changes)
			list_push(arena, edits, (struct file_edit){*event, name});
	}
}

static int newest_first(const void *a, const void *b)
{
	const struct event_row *x = &((const struct file_edit *)a)->event;
	const struct event_row *y = &((const struct file_edit *)b)->event;
	int64_t difference = x->time != y->time ? y->time - x->time : y->id - x->id;
	return (difference > 0) - (difference < 0);
}

file_edit_list file_edits_find(struct arena *arena, struct store *store, const char *path,
                               int64_t since)
{
	file_edit_list edits = {0};
	struct sought_file file = {.store = store, .since = since};
	list_push(arena, &file.worktrees, store->project.repository.worktree);
	origin_worktrees(arena, &store->db, &file.worktrees);
	const char *real = path_real(arena, NULL, path);
	add_edits(arena, &file, real, &edits);
	/* The file itself may be a link, and have been edited under that name. */
	const char *folder = path_real(arena, NULL, path_parent(arena, path));
	if (strcmp(path_name(real), path_name(path)) != 0)
		add_edits(arena, &file, path_join(arena, folder, path_name(path)), &edits);
	if (edits.len)
		qsort(edits.items, edits.len, sizeof(*edits.items), newest_first);
	return edits;
}

struct text file_edits_patch(struct arena *arena, struct db *db, const struct file_edit *edit)
{
	if (edit->event.kind == EVENT_EDIT)
		return texts_head(arena, db, edit->event.detail, BODY_MAX);
	struct shell_script script =
		shell_parse(arena, texts_head(arena, db, edit->event.subject, BODY_MAX));
	return spelled_patch(arena, &script, edit->name);
}
