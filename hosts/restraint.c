#include "hosts/restraint.h"

bool restraint_permits_running(const cJSON *meta, const cJSON *state, struct error *err)
{
	if (text_is(json_text(state, "mode"), "plan"))
		return error_set(
			err,
			"no code is run in plan mode; use the host's own tools to look around");
	if (text_is(json_text(json_get(meta, "x-codex-turn-metadata"), "sandbox_mode"),
	            "read-only"))
		return error_set(
			err, "the host's sandbox is read-only, and this code would run outside it; "
			     "use the host's own shell");
	return true;
}
