/*
 * ctx_execute, ctx_execute_file and `context-mode run`. Each reads its arguments, puts the work to
 * the permission rules, plans a child process, and hands that to ingest/run/.
 */
#include "ops/execute.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/units.h"
#include "hosts/restraint.h"
#include "ingest/event.h"
#include "ingest/exclusion.h"
#include "ingest/run/intent.h"
#include "ingest/run/languages.h"
#include "ops/capture.h"
#include "ops/place.h"
#include "shell/shell.h"
#include "store/settings.h"

#include <string.h>

/* As long as Claude Code lets its own shell run. */
#define DEFAULT_TIMEOUT (10 * MINUTE_MS)
/* Long enough to see a server start, or fail to. */
#define BACKGROUND_WAIT (2 * SECOND_MS)
/* As in a shell. */
#define STATUS_NOT_RUNNABLE 126
#define STATUS_NOT_FOUND 127

/* Progress has to rise while a command is silent too, so it counts time. */
static void report_progress(void *ticker, int64_t size)
{
	struct call *call = ticker;
	struct arena arena = {0};
	call->progress(call, clock_steady() - call->started, 0,
	               arena_printf(&arena, "%s of output", units_size(&arena, size)));
	arena_free(&arena);
}

static struct run new_run(struct call *call)
{
	const struct project *project = &call->workspace->project;
	struct settings settings;
	struct error err;
	bool known = capture_settings(call, &settings, &err);
	if (!known)
		call->warning =
			arena_printf(call->arena, "the output was not stored: %s", err.message);
	call->started = clock_steady();
	return (struct run){
		.plan.folder = call->folder,
		.watch = {.cancel = call->cancel, .signals = -1},
		.project = known && settings.enabled ? project : NULL,
		.switches = known ? settings.switches : NULL,
		.session = call_session(call),
		.tool = call->tool ? call->tool : "context-mode run",
		.counted = call->tool != NULL,
		.never_folds = known && !settings.fold,
		.fold_never = known ? settings.fold_never : (string_list){0},
		.budget = RUN_REPLY_MAX,
		.tick = call->progress ? report_progress : NULL,
		.ticker = call,
	};
}

static bool read_queries(struct call *call, text_list *queries, struct error *err)
{
	const cJSON *query;
	if (json_string(call->args, "intent"))
		list_push(call->arena, queries, json_text(call->args, "intent"));
	cJSON_ArrayForEach (query, json_get(call->args, "queries"))
		list_push(call->arena, queries, json_as_text(query));
	return queries->len <= INTENT_QUERIES_MAX ||
	       error_usage(err, "\"queries\" takes at most %d", INTENT_QUERIES_MAX);
}

static const char *path_argument(struct call *call, const char *name, struct error *err)
{
	struct text path = json_text(call->args, name);
	if (path.len && strlen(path.data) == path.len)
		return path_absolute(call->arena, call->folder,
		                     path_expand(call->arena, path.data));
	error_fill(err, ERROR_USAGE, "\"%s\" is not a path", name);
	return NULL;
}

const struct rules *execute_begin(struct call *call, struct run *run, struct error *err)
{
	*run = new_run(call);
	struct sandbox_clues clues = {
		.folder = call->start ? call->start : call->folder,
		.meta = call->meta ? call->meta : json_new_object(call->arena),
	};
	if (!restraint_permits_running(call->arena, call->host, &call->workspace->project,
	                               run->session ? run->session->state : NULL, clues,
	                               &run->sandbox, err) ||
	    !read_queries(call, &run->queries, err))
		return NULL;
	if (json_text(call->args, "cwd").len &&
	    !(run->plan.folder = path_argument(call, "cwd", err)))
		return NULL;
	if (!file_is_folder(run->plan.folder)) {
		error_fill(err, ERROR_USAGE, "cannot run in %s: no such folder", run->plan.folder);
		return NULL;
	}
	int64_t timeout = json_int(call->args, "timeout", json_int(call->args, "timeoutMs", 0));
	run->watch.release = json_is_true(call->args, "background");
	if (!timeout)
		timeout = run->watch.release ? BACKGROUND_WAIT : DEFAULT_TIMEOUT;
	run->watch.deadline = call->started + timeout;
	return place_rules(call, run->plan.folder, err);
}

void execute_name(struct arena *arena, struct run *run, struct text command)
{
	run->command = run->source = command;
	struct moment moment = {.kind = MOMENT_AFTER_TOOL,
	                        .tool = TOOL_SHELL,
	                        .subject = command,
	                        .folder = run->plan.folder};
	if (!event_is_logged(arena, &moment) ||
	    (run->project && exclusion_covers(run->switches, run->project, &moment)))
		run->project = NULL;
}

/* For the log: a shell command as it is, and other code after its language and file. */
static struct text command_of(struct arena *arena, const struct script *script)
{
	struct buf command = {.arena = arena};
	if (script->file)
		buf_printf(&command, "%s on %s: ", script->language, script->file);
	else if (strcmp(script->language, "shell") != 0)
		buf_printf(&command, "%s: ", script->language);
	buf_add(&command, script->code);
	return buf_text(&command);
}

static bool check_file(const struct rules *rules, const char *path, struct error *err)
{
	struct stat status;
	int fd = rules_check_read(rules, path, err) ? file_open(path, O_RDONLY, err) : -1;
	bool ok = fd >= 0 && ((fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) ||
	                      error_set(err, "%s is not a regular file", path));
	file_close(&fd);
	return ok;
}

static bool run_script(struct call *call, const char *file, struct error *err)
{
	struct script script = {json_string(call->args, "language"), json_text(call->args, "code"),
	                        file, place_worktree(call)};
	struct run run;
	struct run_result result;
	const struct rules *rules = execute_begin(call, &run, err);
	if (!rules || !rules_check_code(rules, script.language, script.code, err) ||
	    (file && !check_file(rules, file, err)))
		return false;
	run.is_code = file || strcmp(script.language, "shell") != 0;
	execute_name(call->arena, &run, command_of(call->arena, &script));
	if (file && run.project && run.switches &&
	    switches_exclude(run.switches, run.project, path_real(call->arena, NULL, file), false))
		run.project = NULL;
	if (!language_plan(call->arena, &script, &run.plan, err) ||
	    !run_capture(call->arena, &run, &result, err))
		return false;
	printer_text(call->printer, result.whole ? run_whole(call->arena, &result) : result.folded);
	call->status = result.failed;
	call->warning = result.warning ? result.warning : call->warning;
	return true;
}

static bool execute(struct call *call, struct error *err)
{
	return run_script(call, NULL, err);
}

static bool execute_file(struct call *call, struct error *err)
{
	const char *file = path_argument(call, "path", err);
	return file && run_script(call, file, err);
}

static const struct param execute_params[] = {
	{"language", PARAM_TEXT, .flags = REQUIRED | LISTED, .choices = language_names},
	{"code", PARAM_TEXT, .flags = REQUIRED | LISTED},
	{"intent", PARAM_TEXT, .flags = LISTED, .description = "Words to look for"},
	{"timeout", PARAM_NUMBER, .flags = LISTED, .description = "ms"},
	{"timeoutMs", .type = PARAM_NUMBER},
	{"background", PARAM_SWITCH, .flags = LISTED, .description = "Keep running after timeout"},
	{"cwd", .type = PARAM_TEXT},
	{0},
};

static const struct param file_params[] = {
	{"path", PARAM_TEXT, .flags = REQUIRED | LISTED},
	{"language", PARAM_TEXT, .flags = REQUIRED | LISTED | CHOICES_UNLISTED,
         .choices = language_names},
	{"code", PARAM_TEXT, .flags = REQUIRED | LISTED},
	{"intent", PARAM_TEXT, .flags = LISTED},
	{"timeout", .type = PARAM_NUMBER},
	{0},
};

const struct op op_execute = {
	.description =
		"Run code; print only what you need. Bulky output comes as a digest with a ref.",
	.effect = EFFECT_DESTROYS,
	.world = WORLD_OPEN,
	.params = execute_params,
	.run = execute,
	.slow = true,
	.runs_code = true,
};
const struct op op_execute_file = {
	.description =
		"ctx_execute with a file in variables FILE_CONTENT and FILE_PATH (elixir: lower case), to analyse it without reading it.",
	.effect = EFFECT_DESTROYS,
	.world = WORLD_OPEN,
	.params = file_params,
	.run = execute_file,
	.slow = true,
	.runs_code = true,
};

/* The words as a shell would need them. */
static struct text quoted(struct arena *arena, const char *const *argv)
{
	struct buf line = {.arena = arena};
	for (; *argv; argv++)
		buf_printf(&line, "%s%s", line.len ? " " : "", shell_quote(arena, *argv));
	return buf_text(&line);
}

bool execute_program(struct call *call, const char *const *argv, int signals, struct error *err)
{
	struct run run = new_run(call);
	struct run_result result;
	run.plan.argv = argv;
	run.watch.signals = signals;
	execute_name(call->arena, &run, quoted(call->arena, argv));
	if (!run_capture(call->arena, &run, &result, err)) {
		call->status = err->kind == ERROR_MISSING ? STATUS_NOT_FOUND : STATUS_NOT_RUNNABLE;
		call->warning = arena_printf(
			call->arena, "%s%s", err->message,
			strchr(argv[0], ' ') ? ". For a shell line, use: run -- sh -c '...'" : "");
		return true;
	}
	/* What is shown whole is what the command printed, colours and all. */
	if (result.whole)
		buf_add(&call->printer->out, result.output);
	else
		printer_text(call->printer, result.folded);
	call->status = result.child.status;
	call->warning = result.warning ? result.warning : call->warning;
	return true;
}
