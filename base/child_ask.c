#include "base/child.h"

#include "base/clock.h"
#include "base/printer.h"

/* Far more than a short command prints. */
#define OUTPUT_MAX ((size_t)4 << 20)

static void keep(void *output, struct text piece)
{
	if (((struct buf *)output)->len < OUTPUT_MAX)
		buf_add(output, piece);
}

bool child_ask(struct arena *arena, const struct child_plan *plan, int64_t patience,
               struct text *output, struct error *err)
{
	struct buf kept = {.arena = arena};
	struct child_result result;
	struct child_watch watch = {.deadline = clock_steady() + patience,
	                            .cancel = -1,
	                            .signals = -1,
	                            .take = keep,
	                            .taker = &kept};
	if (!child_run(arena, plan, &watch, &result, err))
		return false;
	*output = buf_text(&kept);
	if (result.end != CHILD_EXITED)
		return error_set(err, "%s took too long", plan->argv[0]);
	return result.status == 0 ||
	       error_set(err, "%s failed with status %d: %s", plan->argv[0], result.status,
	                 printer_one_line(arena, *output, 300).data);
}
