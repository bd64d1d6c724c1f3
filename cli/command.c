#include "cli/command.h"

#include "base/clock.h"
#include "base/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Work that ends sooner shows no progress. */
#define PROGRESS_EVERY 200

struct progress {
	int64_t drawn_at;
	bool visible;
};

void command_tell(const char *message)
{
	struct arena arena = {0};
	struct printer line = {.out.arena = &arena, .style = PRINT_TERMINAL};
	printer_printf(&line, COLOUR_NONE, "context-mode: %s\n", message);
	fputs(buf_string(&line.out), stderr);
	arena_free(&arena);
}

void command_expect_input(void)
{
	if (isatty(STDIN_FILENO))
		command_tell("reading from the terminal; end with Ctrl-D");
}

/* Not in a job in the background, where it would draw over the user's typing. */
static bool can_draw_progress(void)
{
	pid_t foreground = tcgetpgrp(STDERR_FILENO);
	return isatty(STDERR_FILENO) && (foreground < 0 || foreground == getpgrp()) &&
	       !text_is(text_of(getenv("TERM")), "dumb");
}

static void draw_progress(struct call *call, int64_t done, int64_t total, const char *message)
{
	struct progress *progress = call->front_end;
	/* An agent's shell may have a terminal too, and all that is drawn there costs context. */
	if (clock_steady() - progress->drawn_at < PROGRESS_EVERY || call_session(call))
		return;
	*progress = (struct progress){clock_steady(), true};
	struct arena arena = {0};
	struct printer line = {.out.arena = &arena, .style = PRINT_TERMINAL};
	if (total)
		printer_printf(&line, COLOUR_NONE, "%3" PRId64 "%% ", done * 100 / total);
	printer_text(&line, printer_one_line(&arena, text_of(message), 70));
	fprintf(stderr, "\r\033[K%s\r", buf_string(&line.out));
	arena_free(&arena);
}

struct call command_begin_call(struct invocation *invocation, struct workspace *workspace)
{
	struct progress *progress = arena_alloc(invocation->arena, sizeof(*progress));
	progress->drawn_at = clock_steady();
	return (struct call){
		.arena = invocation->arena,
		.workspace = workspace,
		.args = invocation->options,
		.printer = &invocation->printer,
		.folder = path_real(invocation->arena, NULL, "."),
		.host = invocation->host ? invocation->host : host_detect(invocation->arena, NULL),
		.clues.id = invocation->session,
		.cancel = -1,
		.progress = can_draw_progress() ? draw_progress : NULL,
		.front_end = progress,
	};
}

void command_end_call(struct invocation *invocation, const struct call *call, bool ok)
{
	const struct progress *progress = call->front_end;
	if (progress->visible)
		fputs("\r\033[K", stderr);
	if (ok && call->warning)
		command_tell(call->warning);
	invocation->status = call->status;
}

/* An operation's message starts with the argument that is wrong. The user typed an option. */
static void name_as_option(const struct invocation *invocation, struct error *err)
{
	const cJSON *option;
	cJSON_ArrayForEach (option, invocation->options) {
		const char *quoted = arena_printf(invocation->arena, "\"%s\"", option->string);
		if (text_starts_with(text_of(err->message), quoted))
			memcpy(err->message,
			       arena_printf(invocation->arena, "--%s", option->string),
			       strlen(quoted));
	}
}

bool command_invoke_in(struct invocation *invocation, const struct project *project,
                       const struct op *op, struct error *err)
{
	struct workspace workspace;
	workspace_of(&workspace, project);
	cJSON_DeleteItemFromObjectCaseSensitive(invocation->options, "json");
	struct call call = command_begin_call(invocation, &workspace);
	bool ok = op_invoke(op, &call, err);
	command_end_call(invocation, &call, ok);
	if (!ok && err->kind == ERROR_USAGE)
		name_as_option(invocation, err);
	workspace_close(&workspace);
	return ok;
}

bool command_invoke(struct invocation *invocation, const struct op *op, struct error *err)
{
	struct workspace here;
	bool ok = workspace_open(&here, ".", err) &&
	          command_invoke_in(invocation, &here.project, op, err);
	workspace_close(&here);
	return ok;
}
