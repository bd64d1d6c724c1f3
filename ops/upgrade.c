#include "ops/op.h"

#include "hosts/upgrade.h"
#include "shell/shell.h"

static void print_step(struct call *call, const cJSON *step)
{
	const cJSON *args = json_get(step, "args");
	const cJSON *word;
	printer_text(call->printer,
	             text_of(shell_quote(call->arena, json_string(step, "program"))));
	cJSON_ArrayForEach (word, args)
		printer_printf(call->printer, COLOUR_NONE, " %s",
		               shell_quote(call->arena, word->valuestring));
	printer_text(call->printer, TEXT("\n"));
}

static bool run(struct call *call, struct error *err)
{
	(void)err;
	struct printer *printer = call->printer;
	cJSON *steps = json_new_array(call->arena);
	const char *first = upgrade_steps(call->arena, call->host, steps);
	if (printer->style == PRINT_JSON) {
		call->warning = first;
	} else {
		printer_printf(printer, COLOUR_FAINT,
		               "# Nothing was run. Review these steps, then run them in order.\n");
		if (first)
			printer_printf(printer, COLOUR_NOTE, "# %s\n", first);
	}
	const cJSON *step;
	cJSON_ArrayForEach (step, steps) {
		if (printer->style == PRINT_JSON || printer->style == PRINT_MODEL)
			printer_record(printer, step);
		else
			print_step(call, step);
	}
	return true;
}

const struct op op_upgrade = {.run = run};
