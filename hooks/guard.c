/* ctx-guard: runs before a tool. */
#include "hooks/hook.h"

#include "ingest/fold.h"
#include "rules/rules.h"

/* The user's deny rules hold wherever capture is on or off, and whether the store works or not. */
static bool enforce_rules(struct hook *hook, const char *worktree, struct error *err)
{
	const struct moment *moment = &hook->moment;
	const struct rules *rules = rules_load(hook->arena, worktree,
	                                       moment->folder ? moment->folder : moment->cwd, err);
	enum rules_subject subject = moment->tool == TOOL_SHELL  ? RULES_SHELL
	                             : moment->tool == TOOL_READ ? RULES_READ
	                                                         : RULES_FETCH;
	struct error why;
	if (rules && rules_deny(rules, subject,
	                        moment->tool == TOOL_WEB ? moment->url : moment->subject, &why))
		hook->answer.refusal = arena_text(hook->arena, text_of(why.message));
	return rules != NULL;
}

static bool guard(struct hook *hook, struct error *err)
{
	const struct moment *moment = &hook->moment;
	bool ruled = !hook->host->obeys_rules &&
	             (moment->tool == TOOL_SHELL || moment->tool == TOOL_READ || moment->url.len);
	bool may_append = moment->tool == TOOL_SHELL && hook->host->append;
	if (moment->kind != MOMENT_BEFORE_TOOL ||
	    (moment->tool != TOOL_OURS && !ruled && !may_append))
		return true;
	bool joined = hook_join(hook, err);
	const char *worktree = hook->session.project.repository.worktree;
	if (ruled && !enforce_rules(hook,
	                            worktree      ? worktree
	                            : moment->cwd ? moment->cwd
	                                          : ".",
	                            err))
		return false;
	if (joined && may_append && hook->settings.enabled &&
	    fold_wants_failure(hook->arena, moment->subject, &hook->settings, &hook->session))
		hook->answer.command = hook->host->append(hook->arena, moment, worktree);
	return joined;
}

int main(int argc, char **argv)
{
	return argc ? hook_main("ctx-guard", argv, guard) : 0;
}
