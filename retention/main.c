/* ctx-sweep */
#include "base/clock.h"
#include "base/file.h"
#include "base/options.h"
#include "base/path.h"
#include "base/printer.h"
#include "base/units.h"
#include "build.h"
#include "retention/sweep.h"
#include "retention/usage.txt.h"
#include "store/root.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

#define BACKGROUND_NICENESS 10

static const struct param specs[] = {
	{"dry-run", PARAM_SWITCH, .option = "--dry-run"},
	{"as-of", PARAM_TEXT, .option = "--as-of"},
	{"json", PARAM_SWITCH, .option = "--json"},
	{"project", PARAM_TEXT, .option = "--project"},
	{"root", PARAM_TEXT, .option = "--root"},
	{"background", PARAM_SWITCH, .option = "--background"},
	{"drain", PARAM_SWITCH, .option = "--drain"},
	{"version", PARAM_SWITCH, .option = "--version"},
	{0},
};

static const char *reason_of(struct arena *arena, const struct sweep_action *action)
{
	switch (action->rule) {
	case SWEEP_ITEM_DAYS:
		return arena_printf(arena, "not used for %s",
		                    units_count(arena, action->limit, "day"));
	case SWEEP_PROJECT_MB:
		return arena_printf(arena, "the oldest beyond %" PRId64 " MB", action->limit);
	case SWEEP_PROJECT_DAYS:
		return arena_printf(arena, "not live for %s",
		                    units_count(arena, action->limit, "day"));
	case SWEEP_LIVE:
		return "in use";
	default:
		return action->failure;
	}
}

struct shown_action {
	const struct sweep_action *action;
	bool dry_run;
};

static void describe_action(struct arena *arena, cJSON *record, const void *data)
{
	const struct shown_action *shown = data;
	const struct sweep_action *action = shown->action;
	static const char *const rules[] = {"item_days", "project_mb", "project_days", "live",
	                                    "failed"};
	json_add_string(record, "project", action->key);
	json_add_string(record, "rule", rules[action->rule]);
	json_add_string(record, "reason", reason_of(arena, action));
	json_add_int(record, "items", action->items);
	json_add_int(record, "bytes", action->bytes);
	json_add_string(record, "erase_at",
	                action->erase_at ? clock_iso(arena, action->erase_at) : NULL);
	json_add_bool(record, "dry_run", shown->dry_run);
}

static void print_action(struct printer *printer, const void *data)
{
	const struct shown_action *shown = data;
	const struct sweep_action *action = shown->action;
	struct arena *arena = printer->out.arena;
	const char *reason = reason_of(arena, action);
	if (action->rule >= SWEEP_LIVE) {
		printer_printf(printer, COLOUR_NONE, "%s: left alone: %s\n", action->key, reason);
	} else {
		printer_printf(printer, COLOUR_NONE, "%s: %s %s (%s): %s\n", action->key,
		               shown->dry_run ? "would remove" : "removed",
		               action->items ? units_count(arena, action->items, "item")
		                             : "the project",
		               units_size(arena, action->bytes), reason);
	}
	if (action->erase_at)
		printer_printf(printer, COLOUR_NONE,
		               "  unreadable now, and erased by the first sweep after %s\n",
		               clock_local(arena, action->erase_at));
}

static const struct printer_form action_form = {print_action, describe_action};

static bool catch_up(const struct sweep *sweep, bool only_drain, struct error *err)
{
	struct project project;
	if (!sweep->only)
		return error_usage(err, "--drain needs --project");
	/* A sweep that follows erases once, for what it takes too. */
	return project_by_key(sweep->arena, sweep->root, sweep->only, &project, err) &&
	       sweep_catch_up(&project, only_drain && !sweep->dry_run, err);
}

static bool sweep_and_report(struct sweep *sweep, struct printer *printer, struct error *err)
{
	bool ok = sweep_run(sweep, err);
	list_each (action, &sweep->actions) {
		printer_show(printer, &action_form, &(struct shown_action){action, sweep->dry_run});
		if (action->rule == SWEEP_FAILED)
			ok = error_set(err, "%s", action->failure);
	}
	if (ok && sweep->actions.len == 0)
		printer_printf(printer, COLOUR_NONE, "Nothing to remove in %s.\n",
		               units_count(sweep->arena, (int64_t)sweep->projects, "project"));
	return ok;
}

/* Nobody waits for it, so a fault is logged. A project that is busy or gone is none. */
static void sweep_in_background(struct sweep *sweep, bool only_drain, struct printer *printer)
{
	struct error err;
	setpriority(PRIO_PROCESS, 0, BACKGROUND_NICENESS);
	/* Catching up first spares the project's next search from doing so. */
	bool ok = !sweep->only || catch_up(sweep, only_drain, &err) || err.kind == ERROR_DAMAGED;
	ok = ok && (only_drain || sweep_and_report(sweep, printer, &err));
	if (!ok && err.kind != ERROR_BUSY && err.kind != ERROR_MISSING &&
	    file_is_folder(path_join(sweep->arena, sweep->root, "projects")))
		root_log_error(sweep->root, "ctx-sweep", err.message);
}

/* A day counts to its end, so that it takes what is shown to expire on it. */
static bool read_as_of(struct arena *arena, struct text text, int64_t *moment)
{
	const char *end = arena_printf(arena, "%.*sT23:59:59.999", TEXT_ARGS(text));
	return clock_parse_local(text_of(end), moment) || clock_parse(text, moment);
}

static bool run(struct arena *arena, const cJSON *options, struct printer *printer,
                struct error *err)
{
	if (json_is_true(options, "help") || json_is_true(options, "version")) {
		printer_text(printer, json_is_true(options, "help")
		                              ? TEXT(USAGE_TXT)
		                              : TEXT("ctx-sweep " VERSION "\n"));
		return true;
	}
	struct sweep sweep = {
		.arena = arena,
		.root = json_string(options, "root") ? json_string(options, "root")
	                                             : root_find(arena, err),
		.only = json_string(options, "project"),
		.now = clock_now(),
		.dry_run = json_is_true(options, "dry-run"),
	};
	if (!sweep.root)
		return false;
	if (json_get(options, "as-of") &&
	    !read_as_of(arena, json_text(options, "as-of"), &sweep.now))
		return error_usage(err, "--as-of takes a date such as 2030-01-31");
	if (!json_is_true(options, "background"))
		return json_is_true(options, "drain") ? catch_up(&sweep, true, err)
		                                      : sweep_and_report(&sweep, printer, err);

	sweep_in_background(&sweep, json_is_true(options, "drain"), printer);
	return true;
}

int main(int argc, char **argv)
{
	struct arena arena = {0};
	struct error err;
	string_list operands;
	signal(SIGXFSZ, SIG_IGN);
	const cJSON *options = options_parse(&arena, specs, argv + (argc > 0), &operands, &err);
	struct printer printer = printer_for_stdout(&arena, json_is_true(options, "json"));
	bool ok =
		options &&
		(operands.len == 0 || error_usage(&err, "unexpected \"%s\"", operands.items[0])) &&
		run(&arena, options, &printer, &err);
	ok = printer_flush(&printer, &err) && ok;
	if (!ok)
		fprintf(stderr, "ctx-sweep: %s\n%s", err.message,
		        err.kind == ERROR_USAGE ? "Try `ctx-sweep --help`.\n" : "");
	arena_free(&arena);
	return ok ? 0 : err.kind == ERROR_USAGE ? 2 : 1;
}
