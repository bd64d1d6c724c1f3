#include "base/options.h"

#include "base/suggest.h"

#include <string.h>

static bool store_value(cJSON *options, const struct option_spec *spec, const char *value,
                        struct error *err)
{
	int64_t number;
	if (spec->type == OPTION_TEXT) {
		json_add_string(options, spec->name, value);
	} else if (spec->type == OPTION_LIST) {
		cJSON *list = cJSON_GetObjectItemCaseSensitive(options, spec->name);
		json_add_string(list ? list : json_add_array(options, spec->name), NULL, value);
	} else if (text_to_int(text_of(value), &number)) {
		json_add_int(options, spec->name, number);
	} else {
		return error_usage(err, "--%s takes a whole number, not \"%s\"", spec->name, value);
	}
	return true;
}

/* Reads the option at **argv, and moves on to its value if that is the next word. */
static bool take_option(cJSON *options, const struct option_spec *spec, char *const **argv,
                        struct error *err)
{
	const char *word = **argv + 2;
	const char *equals = strchr(word, '=');
	struct text name = {word, equals ? (size_t)(equals - word) : strlen(word)};
	struct suggestion suggestion = {.typed = name};
	for (; spec->name && !text_is(name, spec->name); spec++)
		suggest_consider(&suggestion, spec->name);
	if (!spec->name && suggestion.best)
		return error_usage(err, "unknown option --%.*s; did you mean --%s?",
		                   TEXT_ARGS(name), suggestion.best);
	if (!spec->name)
		return error_usage(err, "unknown option --%.*s", TEXT_ARGS(name));
	if (spec->type == OPTION_FLAG) {
		json_add_bool(options, spec->name, true);
		return !equals || error_usage(err, "--%s takes no value", spec->name);
	}
	if (!equals && !(*argv)[1])
		return error_usage(err, "--%s needs a value", spec->name);
	return store_value(options, spec, equals ? equals + 1 : *++*argv, err);
}

cJSON *options_parse(struct arena *arena, const struct option_spec *specs, char *const *argv,
                     string_list *operands, struct error *err)
{
	cJSON *options = json_new_object(arena);
	*operands = (string_list){0};
	for (bool ended = false; *argv; argv++) {
		struct text word = text_of(*argv);
		if (!ended && (text_is(word, "--help") || text_is(word, "-h")))
			json_add_bool(options, "help", true);
		else if (ended || !text_starts_with(word, "--"))
			list_push(arena, operands, *argv);
		else if (word.len == 2)
			ended = true;
		else if (!take_option(options, specs, &argv, err))
			return NULL;
	}
	return options;
}
