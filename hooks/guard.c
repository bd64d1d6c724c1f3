/* ctx-guard: runs before a tool. */
#include "hooks/hook.h"

/* More than an agent calls at once. */
#define CALLS_KEPT 16

/* Lets the server tell which session a call of ours comes from. */
static bool announce_call(struct hook *hook, struct error *err)
{
	if (!session_lock(&hook->session, err))
		return false;
	session_claim(&hook->session);
	if (hook->moment.call.len)
		session_remember(&hook->session, "calls", hook->moment.call, CALLS_KEPT);
	return session_unlock(&hook->session, err);
}

static bool guard(struct hook *hook, struct error *err)
{
	if (hook->moment.kind != MOMENT_BEFORE_TOOL || hook->moment.tool != TOOL_OURS)
		return true;
	return hook_join(hook, err) && (!hook->settings.enabled || announce_call(hook, err));
}

int main(int argc, char **argv)
{
	return argc ? hook_main("ctx-guard", argv, guard) : 0;
}
