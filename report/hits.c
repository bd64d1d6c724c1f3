#include "report/hits.h"

#include "base/clock.h"
#include "store/ref.h"

#include <inttypes.h>

#define SOURCE_SHOWN 120

void hits_print(struct printer *printer, const struct hit *hit)
{
	struct arena *arena = printer->out.arena;
	struct ref_name ref = ref_name(hit->ref);
	if (printer->style == PRINT_JSON) {
		cJSON *record = json_new_object(arena);
		json_add_string(record, "ref", ref.text);
		json_add_string(record, "source", hit->source);
		json_add_int(record, "line", hit->line);
		json_add_text(record, "snippet", hit->snippet);
		json_add_string(record, "session", hit->session);
		json_add_string(record, "host", hit->host);
		json_add_string(record, "time", clock_iso(arena, hit->time));
		printer_record(printer, record);
		return;
	}
	printer_printf(printer, COLOUR_NOTE, "%s", ref.text);
	printer_printf(printer, COLOUR_BOLD, " %s",
	               printer_one_line(arena, text_of(hit->source), SOURCE_SHOWN).data);
	printer_printf(printer, COLOUR_FAINT, " (line %" PRId64 ", %s)\n", hit->line,
	               clock_age(arena, hit->time));
	struct text rest = text_trim(hit->snippet);
	for (struct text line; text_split(&rest, '\n', &line);) {
		printer_text(printer, TEXT("  "));
		printer_text(printer, line);
		printer_text(printer, TEXT("\n"));
	}
}
