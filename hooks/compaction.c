#include "hooks/compaction.h"

#include "base/clock.h"
#include "base/sibling.h"
#include "ingest/event.h"
#include "store/journal.h"

/* In a session's state until it goes on: the compaction's id, and when its brief was given. */
#define COMPACTION "compaction"
#define BRIEFED "briefed"
/* For a host with a late brief: whether one is owed, and the sign of the last compaction. */
#define OWED "owed"
#define SIGN "sign"
/* Copies of one event come together. No compaction is this quick. */
#define SAME_EVENT (5 * SECOND_MS)
/* The brief may have a journal to drain first. */
#define BRIEF_PATIENCE (5 * SECOND_MS)

bool compaction_log(struct hook *hook, struct error *err)
{
	struct session *session = &hook->session;
	if (!session_lock(session, err))
		return false;
	bool logged = session_recalls(session, COMPACTION, hook->moment.call);
	session_remember(session, COMPACTION, hook->moment.call, 1);
	if (!session_unlock(session, err))
		return false;
	if (logged)
		return true;
	struct record record = event_begin(&session->project, session);
	struct moment compaction = {.kind = MOMENT_COMPACTING, .exit_code = EXIT_UNKNOWN};
	return event_fill(hook->arena, &session->project, &compaction, &record, NULL, err) &&
	       journal_append(&session->project, &record, err);
}

bool compaction_claim_brief(struct hook *hook)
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

bool compaction_go_on(struct hook *hook, struct error *err)
{
	enum moment_kind kind = hook->moment.kind;
	struct session *session = &hook->session;
	bool goes_on = !hook->moment.by_subagent &&
	               (kind == MOMENT_PROMPT || kind == MOMENT_REPLY || kind == MOMENT_AFTER_TOOL);
	if (!goes_on ||
	    (!json_get(session->state, COMPACTION) && !json_get(session->state, BRIEFED)))
		return true;
	if (!session_lock(session, err))
		return false;
	cJSON_DeleteItemFromObjectCaseSensitive(session->state, COMPACTION);
	cJSON_DeleteItemFromObjectCaseSensitive(session->state, BRIEFED);
	return session_unlock(session, err);
}

/* Keeps the moment's sign, if it has one, and whether a brief is owed. Ends the lock. */
static bool note_owed(struct hook *hook, bool owed, struct error *err)
{
	if (hook->moment.compaction.len)
		session_remember(&hook->session, SIGN, hook->moment.compaction, 1);
	json_add_bool(hook->session.state, OWED, owed);
	return session_unlock(&hook->session, err);
}

bool compaction_notice(struct hook *hook, struct error *err)
{
	const struct moment *moment = &hook->moment;
	struct session *session = &hook->session;
	struct text sign = moment->compaction;
	if (!hook->host->late_brief || moment->by_subagent)
		return true;
	/* A start brings its own brief, and what was compacted before it is no news. */
	if (moment->kind == MOMENT_START)
		return session_lock(session, err) && note_owed(hook, false, err);
	if (moment->kind == MOMENT_COMPACTED && !sign.len)
		return session_lock(session, err) && note_owed(hook, true, err);
	if (!sign.len || session_recalls(session, SIGN, sign))
		return true;
	if (!session_lock(session, err))
		return false;
	if (session_recalls(session, SIGN, sign)) /* a hook beside this one was first */
		return session_unlock(session, err);
	return note_owed(hook, true, err) && compaction_log(hook, err);
}

bool compaction_late_brief(struct hook *hook, struct error *err)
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
	const char *argv[] = {"ctx-brief",   LATE_BRIEF_OPTION, hook->root,
	                      session->host, session->id,       NULL};
	hook_promise(hook);
	if (!session_unlock(session, err) ||
	    (owed && !sibling_ask(argv, BRIEF_PATIENCE, &brief, err)))
		return false;
	hook_add_context(hook, buf_text(&brief));
	return true;
}
