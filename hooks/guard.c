/* ctx-guard: runs before a tool. */
#include "hooks/hook.h"

#include "ingest/fold.h"

static bool guard(struct hook *hook, struct error *err)
{
	const struct moment *moment = &hook->moment;
	bool may_append = moment->tool == TOOL_SHELL && hook->host->append;
	if (moment->kind != MOMENT_BEFORE_TOOL || (moment->tool != TOOL_OURS && !may_append))
		return true;
	if (!hook_join(hook, err))
		return false;
	if (may_append && hook->settings.enabled &&
	    fold_wants_failure(hook->arena, moment->subject, &hook->settings, &hook->session))
		hook->answer.command = hook->host->append(
			hook->arena, moment, hook->session.project.repository.worktree);
	return true;
}

int main(int argc, char **argv)
{
	return argc ? hook_main("ctx-guard", argv, guard) : 0;
}
