#include "base/url.h"
#include "cli/command.h"

#include <string.h>

static const struct option_spec options[] = {
	{"source", OPTION_TEXT},      {"include", OPTION_LIST},
	{"exclude", OPTION_LIST},     {"max-depth", OPTION_NUMBER},
	{"max-files", OPTION_NUMBER}, {"no-ignore", OPTION_FLAG},
	{"force", OPTION_FLAG},       {"follow-symlinks", OPTION_FLAG},
	{"json", OPTION_FLAG},        {0},
};

enum target {
	TARGET_PATH,
	TARGET_URL,
	TARGET_INPUT,
};

/* The options that suit one kind of target, and the arguments that they stand for. */
static const struct translation {
	const char *option;
	const char *argument;
	enum target target;
	bool negated;
} translations[] = {
	{"include", "include", TARGET_PATH, false},
	{"exclude", "exclude", TARGET_PATH, false},
	{"max-depth", "maxDepth", TARGET_PATH, false},
	{"max-files", "maxFiles", TARGET_PATH, false},
	{"no-ignore", "respectGitignore", TARGET_PATH, true},
	{"follow-symlinks", "followSymlinks", TARGET_PATH, false},
	{"force", "force", TARGET_URL, false},
};

static bool translate(struct invocation *invocation, enum target target, struct error *err)
{
	cJSON *args = invocation->options;
	for (const struct translation *row = translations; row < translations + COUNT(translations);
	     row++) {
		cJSON *value = cJSON_DetachItemFromObjectCaseSensitive(args, row->option);
		if (!value)
			continue;
		json_own(invocation->arena, value);
		if (row->target != target)
			return error_usage(err, "--%s is only for %s", row->option,
			                   row->target == TARGET_URL ? "a URL" : "a folder");
		if (row->negated)
			json_add_bool(args, row->argument, false);
		else
			json_add_copy(args, row->argument, value);
	}
	return true;
}

static bool run(struct invocation *invocation, struct error *err)
{
	const char *operand = invocation->operands.items[0];
	if (invocation->operands.len > 1)
		return error_usage(
			err,
			"index takes one path. For several files, give their folder and a quoted pattern: index docs --include '*.md'");
	if (strcmp(operand, "-") == 0) {
		if (!translate(invocation, TARGET_INPUT, err))
			return false;
		command_expect_input();
		return command_invoke(invocation, &op_index_input, err);
	}
	bool is_url = url_has_scheme(text_of(operand));
	json_add_string(invocation->options, is_url ? "url" : "path", operand);
	return translate(invocation, is_url ? TARGET_URL : TARGET_PATH, err) &&
	       command_invoke(invocation, is_url ? &op_fetch_and_index : &op_index, err);
}

const struct command index_command = {"index", options, 1, ANY_NUMBER, run};
