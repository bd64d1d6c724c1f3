#include "hosts/opencode/needs.h"

#include "base/path.h"
#include "shell/shell.h"

static void add(cJSON *needs, const char *permission, struct text subject)
{
	if (subject.len == 0)
		return;
	cJSON *subjects = cJSON_GetObjectItemCaseSensitive(needs, permission);
	json_add_text(subjects ? subjects : json_add_array(needs, permission), NULL, subject);
}

/* The host matches each simple command by itself. */
static void add_script(struct arena *arena, cJSON *needs, struct text source)
{
	struct shell_script script = shell_parse(arena, source);
	bool whole = !script.certain || script.commands.len == 0;
	list_each (command, &script.commands) {
		struct buf line = {.arena = arena};
		list_each (word, &command->words) {
			buf_add(&line, word->text);
			buf_add_char(&line, ' ');
		}
		add(needs, "bash", text_trim(buf_text(&line)));
		whole = whole || line.len == 0;
	}
	if (whole)
		add(needs, "bash", source);
}

/* The host matches a file by its path from the worktree, however the call spells it. */
static void add_file(struct arena *arena, cJSON *needs, const cJSON *payload, const char *path)
{
	const char *whole =
		path_absolute(arena, json_string(payload, "cwd"), path_expand(arena, path));
	const char *worktree = json_string(payload, "worktree");
	const char *below = worktree ? path_below(worktree, whole) : NULL;
	add(needs, "read", text_of(!below ? whole : *below ? below : "."));
}

void needs_list(const cJSON *payload, cJSON *needs)
{
	const cJSON *arguments = json_get(json_get(payload, "output"), "args");
	struct arena arena = {0};
	struct text language = json_text(arguments, "language");
	struct text code = json_text(arguments, "code");
	if (text_is(language, "shell"))
		add_script(&arena, needs, code);
	else if (code.len)
		add(needs, "bash",
		    text_of(arena_printf(&arena, "%.*s %.*s", TEXT_ARGS(language),
		                         TEXT_ARGS(code))));

	const cJSON *commands = json_get(arguments, "commands");
	const cJSON *requests = json_get(arguments, "requests");
	const cJSON *each;
	cJSON_ArrayForEach (each, commands)
		add_script(&arena, needs,
		           cJSON_IsString(each) ? json_as_text(each) : json_text(each, "command"));
	if (json_string(arguments, "path"))
		add_file(&arena, needs, payload, json_string(arguments, "path"));
	add(needs, "webfetch", json_text(arguments, "url"));
	cJSON_ArrayForEach (each, requests)
		add(needs, "webfetch", json_text(each, "url"));
	arena_free(&arena);
}
