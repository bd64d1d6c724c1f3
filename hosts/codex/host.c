/* Codex CLI. */
#include "hosts/host.h"

#include "base/file.h"
#include "hosts/claude_shape.h"
#include "hosts/codex/patch.h"
#include "store/record.h"

enum {
	/* The most that the model gets of an MCP result. A command's is cut before we see it. */
	MCP_WHOLE = 48000,
	/* How far back in the transcript a command's record is looked for: first where it nearly
	 * always is, then past the records of a dozen parallel calls of 64 KiB each, escaped. */
	TAIL_NEAR = 32 << 10,
	TAIL_FAR = 4 << 20,
};

static const struct tool_name tools[] = {
	{"Bash", TOOL_SHELL, "command"},        {"apply_patch", TOOL_EDIT, NULL},
	{"view_image", TOOL_READ, "path"},      {"update_plan", TOOL_PLAN, NULL},
	{"spawn_agent", TOOL_AGENT, "message"}, {0},
};

/* The last record of a finished command with this id, among whole lines. */
static const cJSON *command_in(struct arena *arena, struct text lines, struct text call)
{
	const char *id = arena_printf(arena, "\"id\":\"%.*s\"", TEXT_ARGS(call));
	const cJSON *found = NULL;
	struct error ignored;
	for (struct text line; text_split(&lines, '\n', &line);) {
		if (!text_contains(line, id))
			continue;
		const cJSON *event = json_get(json_parse(arena, line, &ignored), "payload");
		const cJSON *item = json_get(event, "item");
		if (text_is(json_text(event, "type"), "item_completed") &&
		    text_equals(json_text(item, "id"), call))
			found = item;
	}
	return found;
}

static struct text tail_of(struct arena *arena, int fd, int64_t size, int64_t most)
{
	size_t len = (size_t)MIN(size, most);
	char *data = arena_alloc(arena, len + 1);
	return (struct text){data, file_read_at(fd, size - (int64_t)len, data, len) ? len : 0};
}

static const cJSON *recorded_command(struct arena *arena, const struct moment *moment)
{
	const char *path = json_string(moment->payload, "transcript_path");
	struct error ignored;
	struct stat status;
	int fd = path ? file_open(path, O_RDONLY, &ignored) : -1;
	int64_t size = fd >= 0 && fstat(fd, &status) == 0 ? status.st_size : 0;
	const cJSON *item = command_in(arena, tail_of(arena, fd, size, TAIL_NEAR), moment->call);
	if (!item && size > TAIL_NEAR)
		item = command_in(arena, tail_of(arena, fd, size, TAIL_FAR), moment->call);
	file_close(&fd);
	return item;
}

/* The payload has no exit code. The transcript has, and more of the output. */
static void read_shell(struct arena *arena, struct moment *moment)
{
	const cJSON *item = recorded_command(arena, moment);
	struct text recorded = json_text(item, "aggregated_output");
	struct text shown = moment->output;
	moment->exit_code = json_int(item, "exit_code", EXIT_UNKNOWN);
	moment->failed = moment->exit_code != 0 && moment->exit_code != EXIT_UNKNOWN;
	if (recorded.len > shown.len)
		moment->output = recorded;
	moment_measure(moment, (int64_t)shown.len, (int64_t)shown.len);
	/* A replacement drops the host's line with the exit code, so ours must be able to give it.
	 */
	moment->replaceable = moment->exit_code != EXIT_UNKNOWN;
}

static struct text plan_of(struct arena *arena, const cJSON *input)
{
	struct buf plan = {.arena = arena};
	const cJSON *steps = json_get(input, "plan");
	const cJSON *step;
	cJSON_ArrayForEach (step, steps)
		moment_add_step(&plan, json_text(step, "status"), NULL, json_text(step, "step"));
	return buf_text(&plan);
}

static void read_tool(struct arena *arena, struct moment *moment)
{
	const cJSON *input = json_get(moment->payload, "tool_input");
	const cJSON *response = json_get(moment->payload, "tool_response");
	struct text result = moment_content(arena, response);
	if (moment->tool == TOOL_EDIT) {
		moment->failed = text_starts_with(result, "Exit code: ") &&
		                 !text_starts_with(result, "Exit code: 0");
		moment->output = moment->failed ? result : (struct text){0};
		codex_read_patch(arena, moment, json_text(input, "command"));
	} else if (moment->tool == TOOL_PLAN) {
		moment->subject = plan_of(arena, input);
	} else if (moment->tool == TOOL_SHELL) {
		moment->output = result;
		read_shell(arena, moment);
	} else if (moment->tool != TOOL_READ) {
		moment->output = result;
		moment->failed = json_is_true(response, "isError");
		moment->replaceable = moment->tool == TOOL_MCP &&
		                      claude_shape_is_text(json_get(response, "content"));
		moment_measure(moment, MCP_WHOLE, MCP_WHOLE);
	}
	/* In code mode a script makes the call and gets its result, whatever we answer. */
	if (text_starts_with(moment->call, "exec-"))
		moment->replaceable = false;
}

static bool read_moment(struct arena *arena, const char *event, struct moment *moment,
                        struct error *err)
{
	if (!claude_shape_read(arena, tools, event, moment, err))
		return false;
	/* Not for a compaction, whose last sign has no turn and would count as another. */
	if (moment->kind == MOMENT_PROMPT || moment->kind == MOMENT_REPLY)
		moment->call = json_text(moment->payload, "turn_id");
	if (moment->kind == MOMENT_AFTER_TOOL && moment->tool != TOOL_OURS)
		read_tool(arena, moment);
	return true;
}

const struct host codex_host = {
	.name = "codex",
	.title = "Codex CLI",
	.client = "codex",
	.read = read_moment,
	.answer = claude_shape_answer_by_stopping,
	.call_key = "callId",
};
