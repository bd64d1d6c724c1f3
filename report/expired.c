#include "report/expired.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/path.h"
#include "base/units.h"

#define REMEDIES                                                                                   \
	"`context-mode import` restores what transcripts hold; "                                   \
	"`context-mode config --project keep true` prevents this."

static const char *when_and_why(struct arena *arena, const struct trace *trace)
{
	return arena_printf(arena, "expired on %.10s, after %s idle",
	                    clock_local(arena, trace->time),
	                    units_count(arena, trace->days, "day"));
}

const char *expired_notice(struct arena *arena, const struct trace *trace)
{
	return arena_printf(arena, "This project's earlier history %s. " REMEDIES,
	                    when_and_why(arena, trace));
}

void expired_print_all(struct printer *printer, const trace_list *traces)
{
	struct arena *arena = printer->out.arena;
	/* Only in text: programs take each object for a stored project. */
	list_each (trace, traces) {
		printer_printf(printer, COLOUR_FAINT, "%s\n  %s: %s and %s %s\n",
		               path_short(arena, trace->path), trace->key,
		               units_count(arena, trace->events, "event"),
		               units_count(arena, trace->items, "item"),
		               when_and_why(arena, trace));
	}
	if (traces->len)
		printer_printf(printer, COLOUR_NOTE,
		               "In a project that has expired, " REMEDIES "\n");
}
