#include "report/doctor/doctor.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/redact/redact.h"
#include "build.h"
#include "hosts/activation.h"
#include "store/root.h"
#include "store/settings.h"

#include <pthread.h>
#include <sqlite3.h>
#include <sys/utsname.h>
#include <zstd.h>

#define DETAIL_MAX 900
#define REPORTS_KEPT 5
#define REPORT_PREFIX "doctor-"
#define REPORTED_ERRORS_SIZE ((size_t)8 << 10)

static const char *const levels[] = {"OK", "WARN", "FAIL"};

void doctor_note(struct doctor *doctor, enum check_level level, const char *name,
                 const char *format, ...)
{
	struct buf detail = {.arena = doctor->arena};
	va_list args;
	va_start(args, format);
	buf_vprintf(&detail, format, args);
	va_end(args);
	struct text line = printer_one_line(doctor->arena, redact(doctor->arena, buf_text(&detail)),
	                                    DETAIL_MAX);
	list_push(doctor->arena, &doctor->checks, (struct doctor_check){level, name, line.data});
}

static void *check_version(void *doctor)
{
	doctor_check_version(doctor);
	return NULL;
}

void doctor_run(struct doctor *doctor)
{
	/* The remote may take its full time, so the other checks run meanwhile. */
	struct arena own_arena = {0};
	struct doctor version = {.arena = &own_arena, .looking = doctor->looking};
	pthread_t thread;
	bool apart = pthread_create(&thread, NULL, check_version, &version) == 0;

	doctor_check_root(doctor);
	doctor_check_project(doctor);
	doctor_check_hosts(doctor);
	doctor_check_libraries(doctor);

	if (apart)
		pthread_join(thread, NULL);
	else
		doctor_check_version(&version);
	list_each (check, &version.checks)
		doctor_note(doctor, check->level, check->name, "%s", check->detail);
	arena_free(&own_arena);
}

enum check_level doctor_worst(const struct doctor *doctor)
{
	enum check_level worst = CHECK_OK;
	list_each (check, &doctor->checks)
		worst = MAX(worst, check->level);
	return worst;
}

static void describe_check(struct arena *arena, cJSON *record, const void *data)
{
	const struct doctor_check *check = data;
	(void)arena;
	json_add_string(record, "level", levels[check->level]);
	json_add_string(record, "name", check->name);
	json_add_string(record, "detail", check->detail);
}

static void print_check(struct printer *printer, const void *data)
{
	const struct doctor_check *check = data;
	static const enum printer_colour colours[] = {COLOUR_GOOD, COLOUR_NOTE, COLOUR_BAD};
	printer_printf(printer, colours[check->level], "[%s]", levels[check->level]);
	printer_printf(printer, COLOUR_NONE, " %s: %s\n", check->name, check->detail);
}

static const struct printer_form check_form = {print_check, describe_check};

void doctor_print(const struct doctor *doctor, struct printer *printer)
{
	list_each (check, &doctor->checks)
		printer_show(printer, &check_form, check);
}

static void add_circumstances(const struct doctor *doctor, struct buf *out)
{
	struct arena *arena = doctor->arena;
	const struct project *project = doctor->project;
	struct utsname system = {0};
	uname(&system);
	buf_printf(out,
	           "\n# System\ncontext-mode " VERSION
	           " on %s %s %s; SQLite %s, zstd %s, cJSON %s\n",
	           system.sysname, system.release, system.machine, sqlite3_libversion(),
	           ZSTD_versionString(), cJSON_Version());
	for (const char *const *name = activation_variables; *name; name++)
		if (process_variable(arena, *name))
			buf_printf(out, "%s=%s\n", *name, process_variable(arena, *name));

	struct error ignored;
	struct settings settings;
	cJSON *values = json_new_object(arena);
	if (settings_of(arena, project, &settings, &ignored))
		for (const struct setting *setting = settings_table; setting->name; setting++)
			settings_describe(&settings, setting, values, setting->name);
	buf_add_string(out, "\n# Settings\n");
	buf_add(out, json_file_text(arena, values));

	struct text errors = root_read_errors(arena, project->root);
	struct text torn;
	if (errors.len > REPORTED_ERRORS_SIZE) {
		errors = text_tail(errors, REPORTED_ERRORS_SIZE);
		text_split(&errors, '\n', &torn);
	}
	buf_add_string(out, "\n# Hook errors\n");
	buf_add(out, errors.len ? errors : TEXT("none\n"));
}

const char *doctor_write_report(const struct doctor *doctor, struct error *err)
{
	struct arena *arena = doctor->arena;
	struct printer printer = {.out.arena = arena, .style = PRINT_PLAIN};
	printer_text(&printer, TEXT("# Checks\n"));
	doctor_print(doctor, &printer);
	add_circumstances(doctor, &printer.out);

	const char *folder = path_join(arena, doctor->project->root, "reports");
	const char *path = arena_printf(arena, "%s/" REPORT_PREFIX "%s.txt", folder,
	                                clock_iso(arena, clock_now()));
	string_list names;
	if (!file_replace(path, redact(arena, buf_text(&printer.out)), FILE_CACHED, err) ||
	    !file_list(arena, folder, &names, err))
		return NULL;
	for (size_t i = names.len, seen = 0; i-- > 0;)
		if (text_starts_with(text_of(names.items[i]), REPORT_PREFIX) &&
		    ++seen > REPORTS_KEPT)
			file_remove(path_join(arena, folder, names.items[i]), err);
	return path;
}
