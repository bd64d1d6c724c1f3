/*
 * Codex's transcripts, which it calls rollouts. Recent versions record each finished step as an
 * item. Older ones have the model's view of it: see calls.h. The oldest have only that, with no
 * envelope around a line and no time in it, so their events have the time at which the session
 * began.
 *
 * A patch that went through the shell tool becomes an edit for each file. A command that outlived
 * its call becomes one command, with what later polls printed. A subagent's own file gives its tool
 * calls to the session that it worked for.
 */
#include "hosts/transcript.h"

#include "hosts/codex/calls.h"
#include "hosts/codex/steps.h"
#include "hosts/prompt.h"

#define CALLS "function_call custom_tool_call local_shell_call"
#define OUTPUTS "function_call_output custom_tool_call_output"

static const char *const idle[] = {"\"payload\":{\"type\":\"reasoning\"",
                                   "\"payload\":{\"type\":\"token_count\"",
                                   "\"payload\":{\"type\":\"message\"", NULL};

/* Kinds of line, and of item, that hooks would log nothing of, or that repeat another. */
static const char unused_lines[] =
	"message reasoning token_count token_usage_record task_started task_complete turn_started "
	"turn_complete turn_aborted agent_reasoning agent_reasoning_raw_content context_compacted "
	"compaction compaction_summary context_compaction ghost_snapshot world_state additional_tools "
	"web_search_call web_search_end tool_search_call tool_search_output image_generation_call "
	"image_generation_end view_image_tool_call entered_review_mode exited_review_mode "
	"thread_settings_applied thread_name_updated thread_goal_updated thread_rolled_back "
	"undo_completed error guardian_assessment sub_agent_activity inter_agent_communication "
	"inter_agent_communication_metadata collab_agent_spawn_end collab_agent_interaction_end "
	"collab_waiting_end collab_close_end collab_resume_end dynamic_tool_call_request "
	"dynamic_tool_call_response";
static const char unused_items[] =
	"Reasoning Plan WebSearch ImageView ImageGeneration ContextCompaction HookPrompt "
	"EnteredReviewMode ExitedReviewMode CollabAgentToolCall SubAgentActivity Extension";

struct codex_rollout {
	bool has_items;
	struct codex_calls calls;
};

static bool is_bare_header(const cJSON *line)
{
	return json_string(line, "id") && json_string(line, "timestamp") &&
	       !json_get(line, "type") &&
	       (json_get(line, "instructions") || json_get(line, "git") ||
	        cJSON_GetArraySize(line) == 2);
}

static bool recognises(const cJSON *line)
{
	return is_bare_header(line) || text_is(json_text(line, "record_type"), "state") ||
	       (json_get(line, "payload") &&
	        text_is_among(json_text(line, "type"),
	                      "session_meta event_msg response_item turn_context compacted"));
}

static void read_item(struct transcript *transcript, struct codex_rollout *rollout,
                      const cJSON *event)
{
	const cJSON *item = json_get(event, "item");
	struct text type = json_text(item, "type");
	struct text id = json_text(item, "id");
	if (text_is(type, "UserMessage")) {
		rollout->has_items = true;
		transcript_prompt(transcript, json_text(event, "turn_id"),
		                  moment_content(transcript->scratch, item), false);
	} else if (text_is(type, "AgentMessage")) {
		transcript_say(transcript, moment_content(transcript->scratch, item));
	} else if (text_is(type, "CommandExecution")) {
		codex_give_ended(transcript, id, item);
	} else if (text_is(type, "FileChange")) {
		codex_give_changes(transcript, id, item);
	} else if (text_is(type, "McpToolCall")) {
		codex_give_mcp_call(transcript, id, item);
	} else {
		transcript_pass(transcript, TEXT("item_completed"), type, unused_items);
	}
}

/* A subagent has a file of its own, which names the session that it works for. */
static void read_meta(struct transcript *transcript, struct codex_rollout *rollout,
                      const cJSON *meta)
{
	const cJSON *subagent = json_get(json_get(meta, "source"), "subagent");
	const char *own = json_string(meta, "id");
	const char *session = json_string(meta, "session_id");
	if (transcript->session) /* a fork repeats the first line of its origin */
		return;
	if (!session && subagent) {
		session = json_string(json_get(subagent, "thread_spawn"), "parent_thread_id");
		session = session ? session : json_string(meta, "parent_thread_id");
		transcript->alias = own ? arena_string(transcript->arena, text_of(own)) : NULL;
	}
	transcript_enter(transcript, session ? session : own, json_string(meta, "cwd"));
	transcript->by_subagent = subagent || (session && !text_is(text_of(own), session));
	rollout->has_items = text_is(json_text(meta, "history_mode"), "paginated");
}

/* Only the host's words to the model say where the oldest sessions ran. */
static void read_environment(struct transcript *transcript, struct text words)
{
	static const char *const leads[] = {"<cwd>", "Current working directory: "};
	for (size_t i = 0; i < COUNT(leads); i++) {
		struct text rest = text_from(words, text_find(words, text_of(leads[i])));
		struct text line;
		if (!text_split(&rest, '\n', &line))
			continue;
		line = text_slice(line, text_of(leads[i]).len, text_find(line, TEXT("</")));
		transcript_enter(transcript, NULL,
		                 arena_string(transcript->scratch, text_trim(line)));
	}
}

static void read_bare_message(struct transcript *transcript, const cJSON *message)
{
	struct text role = json_text(message, "role");
	struct text words = moment_content(transcript->scratch, message);
	if (text_is(role, "assistant"))
		transcript_say(transcript, words);
	else if (text_starts_with(words, "<environment_context>"))
		read_environment(transcript, words);
	if (text_is(role, "user") && prompt_request(words).len)
		transcript_prompt(transcript, TEXT(""), words, false);
}

/* Where there are items, this tells only of the tools that have none. */
static bool read_model_view(struct transcript *transcript, struct codex_rollout *rollout,
                            struct text type, const cJSON *payload)
{
	if (text_is_among(type, CALLS)) {
		if (!rollout->has_items ||
		    text_is_among(json_text(payload, "name"), "update_plan view_image spawn_agent"))
			codex_calls_begin(transcript, &rollout->calls, payload);
		else
			transcript_call(transcript, NULL, NULL);
	} else if (text_is_among(type, OUTPUTS)) {
		codex_calls_answer(transcript, &rollout->calls, payload);
	} else if (text_is_among(type, "exec_command_end patch_apply_end mcp_tool_call_end")) {
		if (!rollout->has_items)
			codex_calls_end(transcript, &rollout->calls, payload);
	} else if (text_is_among(type, "user_message agent_message")) {
		struct text words = rollout->has_items ? TEXT("") : json_text(payload, "message");
		if (text_is(type, "user_message"))
			transcript_prompt(transcript, TEXT(""), words, false);
		else
			transcript_say(transcript, words);
	} else {
		return false;
	}
	return true;
}

static void read_line(struct transcript *transcript, const cJSON *line)
{
	if (!transcript->own)
		transcript->own = arena_alloc(transcript->arena, sizeof(struct codex_rollout));
	struct codex_rollout *rollout = transcript->own;
	bool bare = !json_get(line, "payload");
	const cJSON *payload = bare ? line : json_get(line, "payload");
	bool typed = !bare && json_get(payload, "type");
	struct text type = json_text(typed ? payload : line, "type");
	transcript->time += bare; /* keeps such lines in order, and equal prompts apart */
	transcript_set_time(transcript, json_get(line, "timestamp"));
	if (text_is(type, "session_meta") || is_bare_header(line)) {
		read_meta(transcript, rollout, payload);
	} else if (text_is(type, "turn_context")) {
		transcript_enter(transcript, NULL, json_string(payload, "cwd"));
	} else if (text_is(type, "item_completed")) {
		read_item(transcript, rollout, payload);
	} else if (text_is(type, "compacted")) {
		transcript_compaction(transcript);
		transcript_summary(transcript, json_text(payload, "message"));
	} else if (bare && text_is(type, "message")) {
		read_bare_message(transcript, line);
	} else if (!read_model_view(transcript, rollout, type, payload) &&
	           !json_get(line, "record_type")) {
		transcript_pass(transcript, typed ? json_text(line, "type") : TEXT(""), type,
		                unused_lines);
	}
}

static void end(struct transcript *transcript)
{
	struct codex_rollout *rollout = transcript->own;
	transcript_end_turn(transcript);
	codex_calls_finish(transcript, &rollout->calls);
}

const struct transcript_format codex_transcripts = {
	.host = &codex_host,
	.kept = {"CODEX_HOME", ".codex", "sessions"},
	.archived = {"CODEX_HOME", ".codex", "archived_sessions"},
	.pattern = "*/rollout-*.jsonl",
	.config = {"CODEX_HOME", ".codex", "."},
	.recognises = recognises,
	.idle = idle,
	.read = read_line,
	.end = end,
};
