#include "ops/params.h"

#include <string.h>

static bool is_list_of_texts(const cJSON *value)
{
	const cJSON *element;
	cJSON_ArrayForEach (element, value)
		if (!cJSON_IsString(element))
			return false;
	return cJSON_IsArray(value);
}

static bool has_type(const cJSON *value, enum param_type type)
{
	switch (type) {
	case PARAM_TEXT:
		return cJSON_IsString(value);
	case PARAM_NUMBER:
		return cJSON_IsNumber(value) && value->valuedouble >= 0 &&
		       value->valuedouble < 1e15 &&
		       value->valuedouble == (double)(int64_t)value->valuedouble;
	case PARAM_SWITCH:
		return cJSON_IsBool(value);
	case PARAM_TEXTS:
		return is_list_of_texts(value);
	default:
		return cJSON_IsArray(value);
	}
}

static bool check_value(const struct param *param, const cJSON *value, struct error *err)
{
	static const char *const types[] = {"a string", "a whole number, 0 or more",
	                                    "true or false", "an array of strings", "an array"};
	if (!value || cJSON_IsNull(value))
		return !param->required || error_usage(err, "\"%s\" is missing", param->name);
	if (!has_type(value, param->type))
		return error_usage(err, "\"%s\" must be %s", param->name, types[param->type]);
	if (!param->choices || text_lookup(json_as_text(value), param->choices) >= 0)
		return true;
	struct arena arena = {0};
	struct buf choices = {.arena = &arena};
	for (const char *const *choice = param->choices; *choice; choice++)
		buf_printf(&choices, "%s%s", choices.len ? ", " : "", *choice);
	error_fill(err, ERROR_USAGE, "\"%s\" must be one of %s", param->name, buf_string(&choices));
	arena_free(&arena);
	return false;
}

static bool check_name(const struct param *params, const char *name, struct error *err)
{
	for (const struct param *param = params; param && param->name; param++)
		if (strcmp(param->name, name) == 0)
			return true;

	struct arena arena = {0};
	struct buf names = {.arena = &arena};
	for (const struct param *param = params; param && param->name; param++)
		buf_printf(&names, "%s%s", names.len ? ", " : "", param->name);
	error_fill(err, ERROR_USAGE, "unknown argument \"%.60s\"; it takes %s", name,
	           names.len ? buf_string(&names) : "none");
	arena_free(&arena);
	return false;
}

bool params_check(const struct param *params, const cJSON *args, struct error *err)
{
	const cJSON *member;
	if (args && !cJSON_IsObject(args))
		return error_usage(err, "the arguments must be an object");
	cJSON_ArrayForEach (member, args)
		if (!check_name(params, member->string, err))
			return false;
	for (const struct param *param = params; param && param->name; param++)
		if (!check_value(param, json_get(args, param->name), err))
			return false;
	return true;
}
