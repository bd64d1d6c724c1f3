#include "hosts/claude_code/failure_hooks.h"

#include "base/file.h"
#include "base/path.h"
#include "hosts/host.h"

/* NULL, or empty, unless it can be read. The host then takes nothing from it either. */
static const cJSON *read_json(struct arena *arena, const char *folder, const char *name)
{
	struct error ignored;
	return json_read_settings(arena, path_join(arena, folder, name), &ignored);
}

static bool among_events(const cJSON *events)
{
	const cJSON *group;
	const cJSON *handler;
	const cJSON *groups = json_get(events, "PostToolUseFailure");
	cJSON_ArrayForEach (group, groups) {
		const cJSON *handlers = json_get(group, "hooks");
		cJSON_ArrayForEach (handler, handlers)
			if (!text_contains(json_text(handler, "command"), "ctx-capture"))
				return true;
	}
	return false;
}

/* A manifest gives its hooks in place, or names a file of them or several. */
static bool in_manifest(struct arena *arena, const char *plugin, const cJSON *hooks)
{
	if (cJSON_IsString(hooks))
		hooks = read_json(arena, plugin, hooks->valuestring);
	if (!cJSON_IsArray(hooks))
		return among_events(hooks) || among_events(json_get(hooks, "hooks"));
	const cJSON *each;
	cJSON_ArrayForEach (each, hooks)
		if (cJSON_IsString(each) && in_manifest(arena, plugin, each))
			return true;
	return false;
}

static bool in_plugin(struct arena *arena, const char *plugin)
{
	const cJSON *manifest = read_json(arena, plugin, ".claude-plugin/plugin.json");
	return among_events(json_get(read_json(arena, plugin, "hooks/hooks.json"), "hooks")) ||
	       in_manifest(arena, plugin, json_get(manifest, "hooks"));
}

/* A plugin may be installed several times, for the user and for projects. */
static bool in_enabled_plugins(struct arena *arena, const char *folder, const cJSON *enabled)
{
	if (!cJSON_IsObject(enabled))
		return false;
	const cJSON *installed =
		json_get(read_json(arena, folder, "plugins/installed_plugins.json"), "plugins");
	const cJSON *plugin;
	const cJSON *copy;
	cJSON_ArrayForEach (plugin, enabled) {
		const cJSON *copies =
			cJSON_IsTrue(plugin) ? json_get(installed, plugin->string) : NULL;
		cJSON_ArrayForEach (copy, copies) {
			const char *path = json_string(copy, "installPath");
			if (path && in_plugin(arena, path))
				return true;
		}
	}
	return false;
}

static bool in_skills(struct arena *arena, const char *skills)
{
	struct error ignored;
	string_list names = {0};
	file_list(arena, skills, &names, &ignored);
	list_each (name, &names) {
		const char *plugin = path_join(arena, skills, *name);
		if (!text_is(text_of(*name), "context-mode") &&
		    file_exists(path_join(arena, plugin, ".claude-plugin")) &&
		    in_plugin(arena, plugin))
			return true;
	}
	return false;
}

bool claude_code_has_failure_hook(struct arena *arena, const struct rules *rules)
{
	const char *folder = host_folder(arena, "CLAUDE_CONFIG_DIR", ".claude");
	const cJSON *settings;
	for (size_t i = 0; (settings = rules_settings(rules, i)); i++)
		if (among_events(json_get(settings, "hooks")) ||
		    (folder &&
		     in_enabled_plugins(arena, folder, json_get(settings, "enabledPlugins"))))
			return true;
	return folder && in_skills(arena, path_join(arena, folder, "skills"));
}
