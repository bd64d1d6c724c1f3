#include "hosts/gemini_cli/tools.h"

#include "store/record.h"

const struct tool_name gemini_cli_tools[] = {
	{"run_shell_command", TOOL_SHELL, "command"},
	{"read_file", TOOL_READ, "file_path"},
	{"replace", TOOL_EDIT, "file_path"},
	{"write_file", TOOL_EDIT, "file_path"},
	{"grep_search", TOOL_SEARCH, "pattern"},
	{"search_file_content", TOOL_SEARCH, "pattern"},
	{"glob", TOOL_SEARCH, "pattern"},
	{"list_directory", TOOL_SEARCH, "dir_path"},
	{"invoke_agent", TOOL_AGENT, "agent_name"},
	{"web_fetch", TOOL_WEB, "url"},
	{"google_web_search", TOOL_WEB, "query"},
	{"write_todos", TOOL_PLAN, NULL},
	/* Qwen Code's own */
	{"edit", TOOL_EDIT, "file_path"},
	{"agent", TOOL_AGENT, "description"},
	{"task", TOOL_AGENT, "description"},
	{"web_search", TOOL_WEB, "query"},
	{"todo_write", TOOL_PLAN, NULL},
	{0},
};

static struct text without_tags(struct text text)
{
	const struct text closing = TEXT("\n</untrusted_context>");
	struct text rest = text;
	struct text opening;
	if (!text_starts_with(text, "<untrusted_context") || !text_split(&rest, '\n', &opening))
		return text;
	return text_slice(rest, 0, text_find(rest, closing));
}

struct text gemini_cli_content(struct arena *arena, const cJSON *content)
{
	if (cJSON_IsObject(content))
		return without_tags(json_text(content, "text"));
	if (!cJSON_IsArray(content))
		return without_tags(json_as_text(content));
	struct buf text = {.arena = arena};
	const cJSON *part;
	cJSON_ArrayForEach (part, content) {
		buf_end_line(&text);
		buf_add(&text, without_tags(cJSON_IsString(part) ? json_as_text(part)
		                                                 : json_text(part, "text")));
	}
	return buf_text(&text);
}

/* Takes the last line off a report if it has this label and starts at `floor` or later. */
static struct text take_field(struct text *report, size_t floor, const char *label)
{
	size_t start = report->len;
	while (start > floor && report->data[start - 1] != '\n')
		start--;
	struct text line = text_from(*report, start);
	if (start == floor || !text_starts_with(line, label))
		return (struct text){0};
	report->len = start - 1;
	line = text_from(line, text_of(label).len);
	return text_is(line, "(none)") ? (struct text){0} : line;
}

/* A command's report is "Output: ..." and then a line for each field. Qwen Code's has a head. */
static void read_shell(struct moment *moment, struct text report, struct text shown)
{
	const struct text label = TEXT("Output: ");
	if (text_starts_with(report, "Command: ")) {
		struct text rest = text_from(report, text_find(report, TEXT("\nDirectory: ")));
		rest = text_from(rest, text_find(rest, TEXT("\nOutput: ")));
		report = rest.len ? text_from(rest, 1) : report;
	}
	if (!text_starts_with(report, label.data)) {
		moment->failed |= text_starts_with(report, "Command was ");
		moment->output = report;
		return;
	}
	report = text_from(report, label.len);
	/* What the user is shown tells a command's own "Exit Code: 1" from the host's. */
	size_t floor = text_equals(text_slice(report, 0, shown.len), shown) ? shown.len : 0;
	take_field(&report, floor, "Process Group PGID: ");
	take_field(&report, floor, "Background PIDs: ");
	struct text signal = take_field(&report, floor, "Signal: ");
	bool killed = signal.len && !text_is(signal, "0");
	if (!text_to_int(take_field(&report, floor, "Exit Code: "), &moment->exit_code))
		moment->exit_code = killed || moment->failed ? EXIT_UNKNOWN : 0;
	take_field(&report, floor, "Error: (none)");
	moment->failed |= killed || (moment->exit_code != 0 && moment->exit_code != EXIT_UNKNOWN);
	moment->output = text_is(report, "(empty)") ? (struct text){0} : report;
}

static struct text patch_of(struct arena *arena, const cJSON *arguments, const cJSON *display)
{
	struct text diff = json_text(display, "fileDiff");
	struct text hunks = text_from(diff, text_find(diff, TEXT("\n@@ ")));
	if (hunks.len)
		return text_from(hunks, 1);
	struct buf patch = {.arena = arena};
	moment_add_patch_lines(&patch, '-', json_text(arguments, "old_string"));
	moment_add_patch_lines(&patch, '+', json_text(arguments, "new_string"));
	moment_add_patch_lines(&patch, '+', json_text(arguments, "content"));
	return buf_text(&patch);
}

static struct text plan_of(struct arena *arena, const cJSON *arguments)
{
	struct buf plan = {.arena = arena};
	const cJSON *todos = json_get(arguments, "todos");
	const cJSON *todo;
	cJSON_ArrayForEach (todo, todos) {
		const char *key = json_get(todo, "content") ? "content" : "description";
		moment_add_step(&plan, json_text(todo, "status"), NULL, json_text(todo, key));
	}
	return buf_text(&plan);
}

void gemini_cli_read_result(struct arena *arena, struct moment *moment, const cJSON *arguments,
                            struct text content, const cJSON *display)
{
	if (moment->tool == TOOL_PLAN && json_get(arguments, "todos"))
		moment->subject = plan_of(arena, arguments);
	if (moment->tool == TOOL_SHELL)
		read_shell(moment, content, json_as_text(display));
	else if (moment->tool == TOOL_EDIT && !moment->failed)
		moment->patch = patch_of(arena, arguments, display);
	else if (moment->failed || (moment->tool != TOOL_READ && moment->tool != TOOL_PLAN))
		moment->output = content;
}
