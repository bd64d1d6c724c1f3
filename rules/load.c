#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/printer.h"
#include "base/process.h"
#include "rules/set.h"

#include <fnmatch.h>
#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"

static const char *const tool_names[] = {
	[RULES_SHELL] = "Bash",
	[RULES_READ] = "Read",
	[RULES_FETCH] = "WebFetch",
};

static const char *const effect_keys[] = {
	[RULE_ALLOW] = "allow",
	[RULE_ASK] = "ask",
	[RULE_DENY] = "deny",
};

struct source {
	const char *file;
	const char *anchor; /* of "/path" patterns */
	bool may_allow;
};

struct loader {
	struct arena *arena;
	struct rules *rules;
	bool only_managed_allows;
};

/* Words are between single spaces, even if pasted from a page. `prefix:*` means `prefix *`. */
static struct text command_pattern(struct arena *arena, struct text written)
{
	char *spaced = arena_string(arena, written);
	for (char *at = spaced; (at = strstr(at, NO_BREAK_SPACE));)
		memset(at, ' ', strlen(NO_BREAK_SPACE));
	struct text pattern = printer_one_line(arena, text_of(spaced), written.len);
	if (!text_ends_with(pattern, ":*"))
		return pattern;
	struct text prefix = text_trim(text_slice(pattern, 0, pattern.len - strlen(":*")));
	return text_of(arena_printf(arena, "%.*s *", TEXT_ARGS(prefix)));
}

static void add_rule(struct loader *loader, struct source source, enum rules_subject subject,
                     struct rule rule)
{
	if (rule.effect == RULE_ALLOW && subject != RULES_READ)
		return;
	if (subject == RULES_SHELL)
		rule.pattern = command_pattern(loader->arena, rule.pattern);
	if (subject == RULES_READ)
		rules_compile_path(loader->arena, loader->rules, source.anchor, &rule);
	list_push(loader->arena, &loader->rules->of[subject], rule);
}

static bool read_rule(struct loader *loader, struct source source, enum rule_effect effect,
                      struct text written, struct error *err)
{
	struct rule rule = {effect, arena_string(loader->arena, written), .file = source.file};
	size_t open = text_find(written, TEXT("("));
	const char *tool = arena_string(loader->arena, text_trim(text_slice(written, 0, open)));
	bool closed = open == TEXT_NOT_FOUND || text_ends_with(written, ")");
	if (effect == RULE_ALLOW && (!closed || strpbrk(tool, "*?[")))
		return true;
	struct text pattern = open == TEXT_NOT_FOUND
	                              ? TEXT("")
	                              : text_trim(text_slice(written, open + 1, written.len - 1));
	rule.pattern = pattern.len ? pattern : TEXT("*");
	for (enum rules_subject subject = 0; subject < COUNT(tool_names); subject++) {
		if (fnmatch(tool, tool_names[subject], FNM_CASEFOLD) != 0)
			continue;
		if (!closed)
			return error_set(err, "%s: the rule \"%s\" does not end in \")\"",
			                 source.file, rule.written);
		add_rule(loader, source, subject, rule);
	}
	return true;
}

static bool is_absent(const cJSON *value)
{
	return !value || cJSON_IsNull(value);
}

static bool read_list(struct loader *loader, struct source source, const cJSON *permissions,
                      enum rule_effect effect, struct error *err)
{
	const cJSON *list = json_get(permissions, effect_keys[effect]);
	bool well_formed = is_absent(list) || cJSON_IsArray(list);
	const cJSON *entry;
	cJSON_ArrayForEach (entry, list) {
		well_formed &= cJSON_IsString(entry);
		if (well_formed &&
		    !read_rule(loader, source, effect, text_trim(json_as_text(entry)), err))
			return false;
	}
	return well_formed || error_set(err, "%s: permissions.%s must be a list of strings",
	                                source.file, effect_keys[effect]);
}

/* Gives the file's settings. */
static const cJSON *read_source(struct loader *loader, struct source source, struct error *err)
{
	const cJSON *settings = json_read_settings(loader->arena, source.file, err);
	const cJSON *permissions = json_get(settings, "permissions");
	if (settings)
		list_push(loader->arena, &loader->rules->settings, settings);
	if (is_absent(permissions))
		return settings;
	bool ok = cJSON_IsObject(permissions) ||
	          error_set(err, "%s: permissions must be an object", source.file);
	ok = ok && read_list(loader, source, permissions, RULE_DENY, err) &&
	     read_list(loader, source, permissions, RULE_ASK, err) &&
	     (!source.may_allow || read_list(loader, source, permissions, RULE_ALLOW, err));
	return ok ? settings : NULL;
}

static bool read_managed(struct loader *loader, struct error *err)
{
	struct arena *arena = loader->arena;
	const char *drop_ins = PLATFORM_CLAUDE_POLICIES "/managed-settings.d";
	string_list names = {0};
	string_list files = {0};
	if (!file_list(arena, drop_ins, &names, err))
		return false;
	list_push(arena, &files, PLATFORM_CLAUDE_POLICIES "/managed-settings.json");
	list_each (name, &names)
		if (**name != '.' && text_ends_with(text_of(*name), ".json"))
			list_push(arena, &files, path_join(arena, drop_ins, *name));
	list_each (file, &files) {
		const cJSON *settings = read_source(
			loader, (struct source){*file, PLATFORM_CLAUDE_POLICIES, true}, err);
		if (!settings)
			return false;
		loader->only_managed_allows |=
			json_is_true(settings, "allowManagedPermissionRulesOnly");
	}
	return true;
}

static bool read_user(struct loader *loader, struct error *err)
{
	struct arena *arena = loader->arena;
	const char *chosen = process_variable(arena, "CLAUDE_CONFIG_DIR");
	if (!chosen && !path_home())
		return true;
	const char *folder =
		path_absolute(arena, NULL, path_expand(arena, chosen ? chosen : "~/.claude"));
	struct source source = {path_join(arena, folder, "settings.json"), folder,
	                        !loader->only_managed_allows};
	return read_source(loader, source, err);
}

static bool read_project(struct loader *loader, const char *folder, struct error *err)
{
	static const char *const names[] = {"settings.json", "settings.local.json"};
	const char *settings = path_join(loader->arena, folder, ".claude");
	if (!file_is_folder(settings))
		return true;
	for (size_t i = 0; i < COUNT(names); i++) {
		struct source source = {path_join(loader->arena, settings, names[i]), folder,
		                        false};
		if (!read_source(loader, source, err))
			return false;
	}
	return true;
}

const struct rules *rules_load(struct arena *arena, const char *root, const char *cwd,
                               struct error *err)
{
	struct rules *rules = arena_alloc(arena, sizeof(*rules));
	rules->root = path_absolute(arena, NULL, root);
	rules->real_root = path_real(arena, NULL, root);
	rules->cwd = cwd ? path_absolute(arena, root, cwd) : rules->root;
	struct loader loader = {.arena = arena, .rules = rules};
	if (read_managed(&loader, err) && read_user(&loader, err) &&
	    read_project(&loader, rules->root, err) &&
	    (strcmp(rules->cwd, rules->root) == 0 || read_project(&loader, rules->cwd, err)))
		return rules;
	error_prepend(err, "cannot apply the permission rules");
	return NULL;
}

const cJSON *rules_settings(const struct rules *rules, size_t number)
{
	return number < rules->settings.len ? rules->settings.items[number] : NULL;
}
