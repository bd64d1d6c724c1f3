/* The storage root: where it is, whether it can be written, and what hooks have logged there. */
#include "report/doctor/doctor.h"

#include "base/clock.h"
#include "base/disk.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/units.h"
#include "report/expired.h"
#include "retention/schedule.h"
#include "shell/shell.h"
#include "store/root.h"

#include <errno.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Below this, one large output may not fit. */
#define SPACE_LOW (INT64_C(100) << 20)
/* Sweeps are at least daily, but a weekend may pass without a session or a running machine. */
#define SWEEP_OVERDUE (4 * DAY_MS)

static const char *const root_variables[] = {"CONTEXT_MODE_DIR", "CONTEXT_MODE_DATA_DIR", NULL};

static void check_space(struct doctor *doctor, const char *root)
{
	struct arena *arena = doctor->arena;
	const char *existing = root;
	while (!file_exists(existing) && strcmp(existing, "/") != 0)
		existing = path_parent(arena, existing);
	struct statvfs disk;
	if (!file_is_folder(existing) || access(existing, W_OK) != 0 ||
	    statvfs(existing, &disk) != 0) {
		const char *cause = strerror(file_is_folder(existing) ? errno : ENOTDIR);
		doctor_note(
			doctor, CHECK_FAIL, "storage",
			"capture fails: cannot write in %s: %s. Make it writable, or set CONTEXT_MODE_DIR.",
			existing, cause);
		return;
	}
	int64_t space = MIN((int64_t)disk.f_bavail * (int64_t)disk.f_frsize, disk_room(existing));
	doctor_note(
		doctor,
		space == 0          ? CHECK_FAIL
		: space < SPACE_LOW ? CHECK_WARN
				    : CHECK_OK,
		"storage", "%s, with %s free%s", root, units_size(arena, space),
		space < SPACE_LOW
			? ". Capture fails on a full disk: free some space or inodes, run ctx-sweep, or empty a project with `context-mode purge --project KEY`."
			: "");
}

/* Hooks inherit their host's environment, while a server may have been given another. */
static void check_hooks_agree(struct doctor *doctor, const char *root)
{
	struct arena *arena = doctor->arena;
	struct text environment =
		doctor->server_of ? process_environment(arena, process_caller()) : TEXT("");
	if (environment.len == 0)
		return;
	const char *values[COUNT(root_variables)] = {0};
	for (struct text entry, name; text_split(&environment, '\0', &entry);) {
		int known = text_split(&entry, '=', &name) ? text_lookup(name, root_variables) : -1;
		if (known >= 0)
			values[known] = arena_string(arena, entry);
	}
	struct error err;
	const char *theirs = root_from(arena, values[0], values[1], &err);
	if (theirs && strcmp(path_real(arena, NULL, theirs), path_real(arena, NULL, root)) == 0)
		doctor_note(doctor, CHECK_OK, "storage roots", "the same for hooks and server");
	else
		doctor_note(
			doctor, CHECK_WARN, "storage roots",
			"this server uses %s, but hooks of the program that started it would use %s. "
			"Give both the same CONTEXT_MODE_DIR.",
			root, theirs ? theirs : "none");
}

/* The first file or folder that other users can reach into, or NULL. */
static const char *find_exposed(struct arena *arena, const char *path, int depth)
{
	struct stat status;
	struct error ignored;
	string_list names = {0};
	if (lstat(path, &status) != 0 || S_ISLNK(status.st_mode))
		return NULL;
	if (status.st_mode & 077)
		return path;
	if (S_ISDIR(status.st_mode) && depth)
		file_list(arena, path, &names, &ignored);
	list_each (name, &names) {
		const char *exposed = find_exposed(arena, path_join(arena, path, *name), depth - 1);
		if (exposed)
			return exposed;
	}
	return NULL;
}

static void check_modes(struct doctor *doctor, const char *root)
{
	struct arena *arena = doctor->arena;
	const char *exposed = find_exposed(arena, doctor->project->folder, 2);
	static const char *const ours[] = {"backups", "reports", "hook-errors.log"};
	for (size_t i = 0; !exposed && i < COUNT(ours); i++)
		exposed = find_exposed(arena, path_join(arena, root, ours[i]), 1);
	if (exposed || (exposed = find_exposed(arena, root, 0)))
		doctor_note(doctor, CHECK_WARN, "file modes",
		            "%s is open to other users. Run: chmod -R go= %s", exposed,
		            shell_quote(arena, exposed));
	else
		doctor_note(doctor, CHECK_OK, "file modes", "private");
}

static void check_errors(struct doctor *doctor, const char *root)
{
	struct arena *arena = doctor->arena;
	struct text rest = root_read_errors(arena, root);
	struct text last = {0};
	int64_t last_time = 0;
	int64_t count = 0;
	for (struct text line, stamp; text_split(&rest, '\n', &line);) {
		int64_t time;
		if (text_split(&line, ' ', &stamp) && clock_parse(stamp, &time) &&
		    time > clock_now() - DAY_MS) {
			count++;
			last = line;
			last_time = time;
		}
	}
	if (count == 0)
		doctor_note(doctor, CHECK_OK, "hook errors", "none in the last day");
	else
		doctor_note(
			doctor, CHECK_WARN, "hook errors",
			"%s in the last day; the last, %s: %.*s. Fix that cause, then delete %s.",
			units_count(arena, count, "error"), clock_age(arena, last_time),
			TEXT_ARGS(text_head(last, 400)), root_error_log(arena, root));
}

static void check_sweep(struct doctor *doctor, const char *root)
{
	int64_t last = schedule_last_sweep(root);
	if (last && clock_now() - last > SWEEP_OVERDUE)
		doctor_note(doctor, CHECK_WARN, "last sweep",
		            "%s. Run ctx-sweep; `context-mode install` schedules it.",
		            clock_age(doctor->arena, last));
	else
		doctor_note(doctor, CHECK_OK, "last sweep", "%s",
		            last ? clock_age(doctor->arena, last)
		                 : "none yet; the next session starts one");
}

static void check_expiry(struct doctor *doctor, const char *root)
{
	struct trace trace;
	if (trace_find(doctor->arena, root, doctor->project->key, &trace))
		doctor_note(doctor, CHECK_WARN, "history", "%s",
		            expired_notice(doctor->arena, &trace));
}

void doctor_check_root(struct doctor *doctor)
{
	const char *root = doctor->project->root;
	check_space(doctor, root);
	check_hooks_agree(doctor, root);
	check_modes(doctor, root);
	check_errors(doctor, root);
	check_sweep(doctor, root);
	check_expiry(doctor, root);
}
