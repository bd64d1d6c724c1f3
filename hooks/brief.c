/* ctx-brief: runs when a context begins. */
#include "hooks/hook.h"

#include "base/clock.h"
#include "hooks/guidance.txt.h"
#include "report/brief.h"
#include "retention/schedule.h"
#include "store/drain.h"
#include "store/journal.h"

_Static_assert(sizeof(GUIDANCE_TXT) <= 600, "the guidance is paid for in every context");

/* A little over a writer's turn. The host is waiting. */
#define PATIENCE (STORE_TURN + 100)

static bool add_brief(struct hook *hook, struct buf *context, struct error *err)
{
	const struct project *project = &hook->session.project;
	struct store *store = store_open(project, STORE_USE, err);
	if (!store)
		return false;
	store->db.patience = PATIENCE;
	if (!drain_lane(store, JOURNAL_EVENTS, err))
		hook_log_fault(err->message);
	const char *branch = repository_branch(hook->arena, &project->repository);
	bool ok = brief_write(store, hook->session.id, branch, context, err);
	store_close(store);
	return ok;
}

static bool brief(struct hook *hook, struct error *err)
{
	const struct moment *moment = &hook->moment;
	if (moment->kind != MOMENT_START && moment->kind != MOMENT_SUBAGENT_START)
		return true;
	if (!hook_join(hook, err))
		return false;
	if (moment->kind == MOMENT_START)
		schedule_daily_sweep(hook->root);
	if (!hook->settings.enabled)
		return true;
	if (!project_touch(&hook->session.project, err))
		return false;

	struct buf context = {.arena = hook->arena};
	if (hook->settings.guidance)
		buf_add(&context, TEXT(GUIDANCE_TXT));
	size_t guidance = context.len;
	bool own = moment->kind == MOMENT_START && !moment->by_subagent;
	bool ok = !own || moment->cause != START_COMPACT || hook_log_compaction(hook, err);
	if (own && moment->cause != START_NEW && hook->settings.brief &&
	    !add_brief(hook, &context, err)) {
		context.len = guidance;
		ok = false;
	}
	hook->answer.context = text_trim(buf_text(&context));
	return hook_note_usage(hook, "guidance", guidance, err) &&
	       hook_note_usage(hook, "brief", context.len - guidance, err) && ok;
}

int main(int argc, char **argv)
{
	return argc ? hook_main("ctx-brief", argv, brief) : 0;
}
