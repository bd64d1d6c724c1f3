/* ctx-capture: runs after anything happened. */
#include "hooks/hook.h"

#include "base/clock.h"
#include "hooks/compaction.h"
#include "hooks/reply.h"
#include "ingest/event.h"
#include "retention/schedule.h"
#include "store/arrival.h"
#include "store/body.h"
#include "store/journal.h"

/* Well before a hook gives up: on an overloaded machine, an event loses its middle and not all. */
#define TEXT_PATIENCE (5 * SECOND_MS)

static bool end_session(struct hook *hook, struct error *err)
{
	const struct project *project = &hook->session.project;
	if (!session_end(&hook->session, err) ||
	    (project_is_stored(project) && !project_touch(project, err)))
		return false;
	if (project_is_stored(project))
		project_recognise(project);
	schedule_closing_sweep(project);
	return true;
}

static bool capture_compaction(struct hook *hook, struct error *err)
{
	const struct project *project = &hook->session.project;
	if (!compaction_log(hook, err))
		return false;
	if (hook->moment.kind == MOMENT_COMPACTING)
		journal_drain_later(
			project); /* while the host summarises, so that the brief is quick */
	if (hook->moment.subject.len == 0 || hook->session.state->excluded)
		return true;
	struct record record = event_begin(project, &hook->session);
	event_fill_summary(hook->arena, hook->moment.subject, &record);
	return journal_append(project, &record, err);
}

/* A repository's first commit is what its clones are known by, and a session may never end. */
static bool may_have_committed(const struct moment *moment)
{
	return moment->tool == TOOL_SHELL && text_contains(moment->subject, "git commit");
}

static bool capture(struct hook *hook, struct error *err)
{
	const struct moment *moment = &hook->moment;
	hook_promise(hook);
	body_limit_time(TEXT_PATIENCE);
	if (!hook_join(hook, err))
		return false;
	if (moment->kind == MOMENT_END)
		return end_session(hook, err);
	if (!hook->settings.enabled)
		return true;
	arrival_note(hook->arena, hook->root, hook->host->name);
	if (!compaction_go_on(hook, err) || !compaction_notice(hook, err))
		hook_log_fault(err->message);
	if (moment->kind == MOMENT_COMPACTING || moment->kind == MOMENT_COMPACTED)
		return capture_compaction(hook, err);
	bool ok = reply_after(hook, err);
	if (ok && may_have_committed(moment))
		project_recognise(&hook->session.project);
	return ok;
}

int main(int argc, char **argv)
{
	return argc ? hook_main("ctx-capture", argv, capture) : 0;
}
