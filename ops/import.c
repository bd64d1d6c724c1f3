#include "ops/op.h"

#include "base/path.h"
#include "base/units.h"
#include "ingest/import/import.h"

static const struct param params[] = {
	{"paths", PARAM_TEXTS, false, NULL},
	{0},
};

static void tell_progress(void *watcher, int64_t done, int64_t total, const char *path)
{
	struct call *call = watcher;
	call->progress(call, done, total, path_name(path));
}

static void add_amounts(cJSON *record, const struct import_tally *tally)
{
	json_add_int(record, "sessions", tally->sessions);
	json_add_int(record, "events", tally->events);
	json_add_int(record, "items", tally->items);
}

static const char *amounts(struct arena *arena, const struct import_tally *tally)
{
	return arena_printf(arena, "%s, %s and %s", units_count(arena, tally->sessions, "session"),
	                    units_count(arena, tally->events, "event"),
	                    units_count(arena, tally->items, "item"));
}

static void print_project(struct call *call, const struct import_tally *tally)
{
	const char *place = path_short(call->arena, tally->project.path);
	if (call->printer->style == PRINT_JSON) {
		cJSON *record = json_new_object(call->arena);
		json_add_string(record, "project", tally->project.key);
		json_add_string(record, "path", tally->project.path);
		json_add_bool(record, "enabled", !tally->disabled);
		add_amounts(record, tally);
		printer_record(call->printer, record);
	} else if (tally->disabled) {
		printer_printf(call->printer, COLOUR_FAINT, "%s: left out, as capture is off\n",
		               place);
	} else {
		printer_printf(call->printer, COLOUR_NONE, "%s: %s\n", place,
		               amounts(call->arena, tally));
	}
}

static void print_skip(struct call *call, const struct import_skip *skip)
{
	if (call->printer->style != PRINT_JSON) {
		printer_printf(call->printer, COLOUR_NOTE, "Skipped %s: %s\n",
		               path_short(call->arena, skip->path), skip->reason);
		return;
	}
	cJSON *record = json_new_object(call->arena);
	json_add_string(record, "skipped", skip->path);
	json_add_string(record, "reason", skip->reason);
	printer_record(call->printer, record);
}

static void print_total_record(struct call *call, const struct import *import,
                               const struct import_tally *total)
{
	cJSON *record = json_new_object(call->arena);
	json_add_int(record, "files", (int64_t)import->files.len);
	json_add_int(record, "bytes", import->bytes);
	add_amounts(record, total);
	json_add_int(record, "captured", import->captured);
	json_add_int(record, "purged", import->purged);
	json_add_bool(record, "partial", import->skips.len);
	printer_record(call->printer, record);
}

static void print_total(struct call *call, const struct import *import,
                        const struct import_tally *total)
{
	struct arena *arena = call->arena;
	struct printer *printer = call->printer;
	if (import->files.len == 0)
		printer_printf(printer, COLOUR_NONE, "Found nothing to import.\n");
	else
		printer_printf(printer, COLOUR_BOLD, "Imported %s from %s (%s).\n",
		               total->events || total->items ? amounts(arena, total)
		                                             : "nothing new",
		               units_count(arena, (int64_t)import->files.len, "file"),
		               units_size(arena, import->bytes));
	if (import->captured)
		printer_printf(printer, COLOUR_NONE, "Left out %s that hooks had captured.\n",
		               units_count(arena, import->captured, "session"));
	if (import->purged)
		printer_printf(printer, COLOUR_NONE, "Left out %s that you had purged.\n",
		               units_count(arena, import->purged, "session"));
	if (import->skips.len)
		printer_printf(printer, COLOUR_NOTE,
		               "Coverage is partial: %s skipped, in whole or in part.\n",
		               units_count(arena, (int64_t)import->skips.len, "file"));
}

static bool run(struct call *call, struct error *err)
{
	struct import import = {
		.arena = call->arena,
		.here = &call->workspace->project,
		.progress = call->progress ? tell_progress : NULL,
		.watcher = call,
	};
	const cJSON *paths = json_get(call->args, "paths");
	const cJSON *path;
	cJSON_ArrayForEach (path, paths)
		list_push(call->arena, &import.paths,
		          path_real(call->arena, call->folder, json_as_text(path).data));
	if (!import_run(&import, err))
		return false;

	struct import_tally total = {0};
	list_each (each, &import.tallies) {
		const struct import_tally *tally = *each;
		total.sessions += tally->sessions;
		total.events += tally->events;
		total.items += tally->items;
		if (tally->disabled || tally->events || tally->items)
			print_project(call, tally);
	}
	list_each (skip, &import.skips)
		print_skip(call, skip);
	if (call->printer->style == PRINT_JSON)
		print_total_record(call, &import, &total);
	else
		print_total(call, &import, &total);
	call->status = import.paths.len && import.skips.len && import.files_read == 0;
	return true;
}

const struct op op_import = {params, run, .slow = true};
