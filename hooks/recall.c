#include "hooks/recall.h"

#include "base/clock.h"
#include "hooks/nudge.txt.h"

#include <inttypes.h>

/* In a session's state: when the brief was given, and the hashes of errors that got a note. */
#define BRIEFED "briefed"
#define NOTED "noted"
#define NOTED_KEPT 64
/* Whether a late brief is owed, the sign of the last compaction, and a count of bulky outputs. */
#define OWED "owed"
#define SIGN "sign"
#define UNFOLDED "unfolded"
/* Copies of one event come together. No compaction is this quick. */
#define SAME_EVENT (5 * SECOND_MS)
/* The look-up takes a few milliseconds. This is reached only on a machine that is overloaded. */
#define LOOK_UP_PATIENCE 500
/* The brief may have a journal to drain first. */
#define BRIEF_PATIENCE (5 * SECOND_MS)
enum {
	NUDGE_EVERY = 10,
	NUDGE_EVERY_MOST = 100
};

bool recall_claim_brief(struct hook *hook)
{
	struct session *session = &hook->session;
	struct error err;
	if (!session_lock(session, &err))
		return true; /* twice is better than never */
	int64_t since = clock_now() - json_int(session->state, BRIEFED, 0);
	bool owed = since < 0 || since > SAME_EVENT;
	if (owed)
		json_add_int(session->state, BRIEFED, clock_now());
	if (!session_unlock(session, &err))
		hook_log_fault(err.message);
	return owed;
}

bool recall_go_on(struct hook *hook, struct error *err)
{
	struct session *session = &hook->session;
	if (hook->moment.by_subagent || !json_get(session->state, BRIEFED))
		return true;
	if (!session_lock(session, err))
		return false;
	cJSON_DeleteItemFromObjectCaseSensitive(session->state, BRIEFED);
	return session_unlock(session, err);
}

static void add_context(struct hook *hook, struct text text)
{
	struct buf context = {.arena = hook->arena};
	buf_add(&context, hook->answer.context);
	buf_end_line(&context);
	buf_add(&context, text);
	hook->answer.context = text_trim(buf_text(&context));
}

bool recall_notice_compaction(struct hook *hook, struct error *err)
{
	const struct moment *moment = &hook->moment;
	struct session *session = &hook->session;
	bool starts = moment->kind == MOMENT_START;
	bool signalled = moment->kind == MOMENT_COMPACTED && !moment->compaction.len;
	if (!hook->host->late_brief || moment->by_subagent ||
	    (!starts && !signalled &&
	     (!moment->compaction.len || session_recalls(session, SIGN, moment->compaction))))
		return true;
	if (!session_lock(session, err))
		return false;
	bool fresh = signalled || !session_recalls(session, SIGN, moment->compaction);
	if (moment->compaction.len)
		session_remember(session, SIGN, moment->compaction, 1);
	/* A start brings its own brief, and what was compacted before it is no news. */
	if (starts || fresh)
		json_add_bool(session->state, OWED, !starts);
	return session_unlock(session, err) &&
	       (starts || !fresh || signalled || hook_log_compaction(hook, err));
}

bool recall_late_brief(struct hook *hook, struct error *err)
{
	const struct moment *moment = &hook->moment;
	struct session *session = &hook->session;
	if ((moment->kind != MOMENT_PROMPT && moment->kind != MOMENT_AFTER_TOOL) ||
	    moment->by_subagent || moment->mute || !json_is_true(session->state, OWED))
		return true;
	if (!session_lock(session, err))
		return false;
	bool owed = json_is_true(session->state, OWED);
	json_add_bool(session->state, OWED, false);
	struct buf brief = {.arena = hook->arena};
	const char *argv[] = {"ctx-brief",   RECALL_LATE_OPTION, hook->root,
	                      session->host, session->id,        NULL};
	hook_promise(hook);
	if (!session_unlock(session, err) ||
	    (owed && !process_ask_sibling(argv, BRIEF_PATIENCE, &brief, err)))
		return false;
	add_context(hook, buf_text(&brief));
	return true;
}

bool recall_guidance(struct hook *hook, struct error *err)
{
	struct session *session = &hook->session;
	int64_t every;
	if (!hook->settings.nudge)
		return true;
	if (!text_to_int(
		    text_of(process_variable(hook->arena, "CONTEXT_MODE_EXTERNAL_MCP_NUDGE_EVERY")),
		    &every) ||
	    every < 1 || every > NUDGE_EVERY_MOST)
		every = NUDGE_EVERY;
	if (!session_lock(session, err))
		return false;
	int64_t before = json_int(session->state, UNFOLDED, 0);
	json_add_int(session->state, UNFOLDED, before + 1);
	if (!session_unlock(session, err))
		return false;
	if (before % every)
		return true;
	add_context(hook, TEXT(NUDGE_TXT));
	return hook_note_usage(hook, "guidance", TEXT(NUDGE_TXT).len, err);
}

bool recall_error(struct hook *hook, const struct event *event, struct error *err)
{
	struct session *session = &hook->session;
	struct buf note = {.arena = hook->arena};
	if (!event->error_key || !hook->settings.seen_before)
		return true;
	struct text key = text_of(arena_printf(hook->arena, "%" PRId64, event->error_key));
	if (session_recalls(session, NOTED, key))
		return true;
	hook_promise(hook);
	const char *argv[] = {"ctx-brief",
	                      RECALL_OPTION,
	                      hook->root,
	                      session->project.key,
	                      session->host,
	                      session->id,
	                      arena_printf(hook->arena, "%" PRId64, event->ref),
	                      key.data,
	                      NULL};
	if (!process_ask_sibling(argv, LOOK_UP_PATIENCE, &note, err))
		return false;
	if (note.len == 0)
		return true;

	if (!session_lock(session, err))
		return false;
	bool noted = session_recalls(session, NOTED, key); /* by a hook that ran beside this one */
	session_remember(session, NOTED, key, NOTED_KEPT);
	if (!session_unlock(session, err))
		return false;
	if (noted)
		return true;
	add_context(hook, buf_text(&note));
	return hook_note_usage(hook, "seen before", note.len, err);
}
