#include "cli/command.h"

static const struct option_spec options[] = {
	{"limit", OPTION_NUMBER}, {"offset", OPTION_NUMBER}, {"source", OPTION_TEXT},
	{"scope", OPTION_TEXT},   {"host", OPTION_TEXT},     {"sort", OPTION_TEXT},
	{"after", OPTION_TEXT},   {"json", OPTION_FLAG},     {0},
};

static bool run(struct invocation *invocation, struct error *err)
{
	struct buf query = {.arena = invocation->arena};
	list_each (word, &invocation->operands)
		buf_printf(&query, "%s%s", query.len ? " " : "", *word);
	json_add_text(json_add_array(invocation->options, "queries"), NULL, buf_text(&query));
	return command_invoke(invocation, &op_search, err);
}

const struct command search_command = {"search", options, 1, ANY_NUMBER, run};
