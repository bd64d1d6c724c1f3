#include "cli/command.h"

#include "base/clock.h"
#include "base/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* Work that ends sooner shows no progress. */
#define PROGRESS_EVERY 200

struct progress {
	int64_t drawn_at;
	bool visible;
};

static void draw_progress(struct call *call, int64_t done, int64_t total, const char *message)
{
	struct progress *progress = call->front_end;
	if (clock_steady() - progress->drawn_at < PROGRESS_EVERY)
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

bool command_invoke_in(struct invocation *invocation, const struct project *project,
                       const struct op *op, struct error *err)
{
	struct workspace workspace;
	struct progress progress = {clock_steady(), false};
	workspace_of(&workspace, project);
	cJSON_DeleteItemFromObjectCaseSensitive(invocation->options, "json");
	struct call call = {
		.arena = invocation->arena,
		.workspace = &workspace,
		.args = invocation->options,
		.printer = &invocation->printer,
		.folder = path_real(invocation->arena, NULL, "."),
		.host = invocation->host ? invocation->host : host_detect(invocation->arena, NULL),
		.clues.id = invocation->session,
		.cancel = -1,
		.progress = isatty(STDERR_FILENO) ? draw_progress : NULL,
		.front_end = &progress,
	};
	bool ok = op_invoke(op, &call, err);
	if (progress.visible)
		fputs("\r\033[K", stderr);
	if (ok && call.warning)
		fprintf(stderr, "context-mode: %s\n", call.warning);
	invocation->status = call.status;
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
