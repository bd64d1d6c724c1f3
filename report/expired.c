#include "report/expired.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/path.h"
#include "base/units.h"
#include "report/stats.h"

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

/* With the fields of a stored project, and nothing in it, so that programs can treat both alike. */
static void describe_trace(struct arena *arena, cJSON *record, const void *data)
{
	const struct trace *trace = data;
	struct project_stats project = {.project = {.key = trace->key, .path = trace->path},
	                                .state = "expired",
	                                .last_seen = trace->time - trace->days * DAY_MS,
	                                .expires = trace->time};
	stats_describe_project(arena, &project, record);
	json_add_int(record, "expired_events", trace->events);
	json_add_int(record, "expired_items", trace->items);
}

static void print_trace(struct printer *printer, const void *data)
{
	const struct trace *trace = data;
	struct arena *arena = printer->out.arena;
	printer_printf(printer, COLOUR_FAINT, "%s\n  %s: %s and %s %s\n",
	               path_short(arena, trace->path), trace->key,
	               units_count(arena, trace->events, "event"),
	               units_count(arena, trace->items, "item"), when_and_why(arena, trace));
}

static const struct printer_form trace_form = {print_trace, describe_trace};

void expired_print_all(struct printer *printer, const trace_list *traces)
{
	list_each (trace, traces)
		printer_show(printer, &trace_form, trace);
	if (traces->len)
		printer_printf(printer, COLOUR_NOTE,
		               "In a project that has expired, " REMEDIES "\n");
}
