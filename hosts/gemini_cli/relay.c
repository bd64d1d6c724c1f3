#include "hosts/gemini_cli/relay.h"

#include "base/file.h"
#include "base/path.h"

#include <string.h>
#include <unistd.h>

#define FILE_PREFIX "context-mode-digest-"

/* The transcript is FOLDER/chats/NAME. */
static const char *folder_of(struct arena *arena, const cJSON *payload)
{
	const char *transcript = json_string(payload, "transcript_path");
	return transcript ? path_parent(arena, path_parent(arena, transcript)) : NULL;
}

bool gemini_cli_can_relay(struct arena *arena, const struct moment *moment)
{
	const char *folder = folder_of(arena, moment->payload);
	/* A subagent may lack read_file, and inside the project, ignore rules may hide the file. */
	return folder && !moment->by_subagent && moment->cwd && !path_below(moment->cwd, folder) &&
	       access(folder, W_OK) == 0;
}

/* As the host marks such text, so that the text cannot end its own tag. */
static void add_tagged(struct buf *out, const char *tag, struct text text)
{
	struct text closing = text_of(arena_printf(out->arena, "</%s", tag));
	buf_printf(out, "<%s>\n", tag);
	for (size_t at; (at = text_find(text, closing)) != TEXT_NOT_FOUND;) {
		buf_add(out, text_slice(text, 0, at));
		buf_add_string(out, "&lt;");
		text = text_from(text, at + 1);
	}
	buf_add(out, text);
	buf_end_line(out);
	buf_printf(out, "</%s>\n", tag);
}

bool gemini_cli_relay(const struct moment *moment, const struct answer *answer, cJSON *specific)
{
	struct arena arena = {0};
	struct buf result = {.arena = &arena};
	struct error ignored;
	add_tagged(&result, "untrusted_context", answer->output);
	if (answer->context.len)
		add_tagged(&result, "hook_context", answer->context);
	const char *path = arena_printf(&arena, "%s/" FILE_PREFIX "%ld.txt",
	                                folder_of(&arena, moment->payload), (long)getpid());
	bool written = file_replace(path, buf_text(&result), FILE_CACHED, &ignored);
	if (written) {
		cJSON *call = json_add_object(specific, "tailToolCallRequest");
		json_add_string(call, "name", "read_file");
		json_add_string(json_add_object(call, "args"), "file_path", path);
	}
	arena_free(&arena);
	return written;
}

const char *gemini_cli_relayed(struct arena *arena, const cJSON *payload)
{
	const char *path = json_string(json_get(payload, "tool_input"), "file_path");
	if (!path || !json_string(payload, "original_request_name") ||
	    !text_starts_with(text_of(path_name(path)), FILE_PREFIX))
		return NULL;
	const char *folder = folder_of(arena, payload);
	return folder && strcmp(path_parent(arena, path), folder) == 0 ? path : NULL;
}
