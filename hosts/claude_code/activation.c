/*
 * Claude Code loads a plugin from its skills folder with no marketplace and no
 * setting. So the user's settings.json only has to approve our read-only tools.
 */
#include "hosts/activation.h"

#include "base/file.h"
#include "base/path.h"
#include "build.h"
#include "hosts/claude_code/ctx-doctor.md.h"
#include "hosts/claude_code/ctx-purge.md.h"
#include "hosts/claude_code/ctx-stats.md.h"
#include "hosts/hook_groups.h"

/* How Claude Code names the tools of the server "context-mode" in the plugin of that name. */
#define TOOL_PREFIX "mcp__plugin_context-mode_context-mode__"

static const struct hook {
	const char *event;
	const char *program;
	const char *matcher;
} hooks[] = {
	{"SessionStart", "ctx-brief", NULL},
	{"SubagentStart", "ctx-brief", NULL},
	{"PreToolUse", "ctx-guard", "^(Bash|" TOOL_PREFIX ".*)$"},
	{"UserPromptSubmit", "ctx-capture", NULL},
	{"PostToolUse", "ctx-capture", NULL},
	{"PostToolUseFailure", "ctx-capture", NULL},
	{"PreCompact", "ctx-capture", NULL},
	{"PostCompact", "ctx-capture", NULL},
	{"Stop", "ctx-capture", NULL},
	{"SessionEnd", "ctx-capture", NULL},
};

static cJSON *hooks_file(struct activation *activation)
{
	cJSON *file = json_new_object(activation->arena);
	cJSON *events = json_add_object(file, "hooks");
	for (const struct hook *hook = hooks; hook < hooks + COUNT(hooks); hook++) {
		cJSON *group = json_add_object(json_add_array(events, hook->event), NULL);
		if (hook->matcher)
			json_add_string(group, "matcher", hook->matcher);
		cJSON *handler = json_add_object(json_add_array(group, "hooks"), NULL);
		json_add_string(handler, "type", "command");
		json_add_string(handler, "command", activation_program(activation, hook->program));
		/* With "args", no shell comes between. */
		json_add_string(json_add_array(handler, "args"), NULL, activation->host);
		json_add_int(handler, "timeout", HOOK_TIMEOUT);
	}
	return file;
}

static void describe_plugin(struct activation *activation, const char *folder)
{
	struct arena *arena = activation->arena;
	cJSON *manifest = json_new_object(arena);
	json_add_string(manifest, "name", "context-mode");
	json_add_string(manifest, "version", VERSION);
	activation_own_json(activation, path_join(arena, folder, ".claude-plugin/plugin.json"),
	                    manifest);

	activation_own_json(activation, path_join(arena, folder, "hooks/hooks.json"),
	                    hooks_file(activation));

	cJSON *servers = json_new_object(arena);
	activation_server(activation,
	                  json_add_object(json_add_object(servers, "mcpServers"), "context-mode"));
	activation_own_json(activation, path_join(arena, folder, ".mcp.json"), servers);

	activation_own_file(activation, path_join(arena, folder, "commands/ctx-stats.md"),
	                    TEXT(CTX_STATS_MD));
	activation_own_file(activation, path_join(arena, folder, "commands/ctx-purge.md"),
	                    TEXT(CTX_PURGE_MD));
	activation_own_file(activation, path_join(arena, folder, "commands/ctx-doctor.md"),
	                    TEXT(CTX_DOCTOR_MD));
}

void claude_code_describe(struct activation *activation)
{
	struct arena *arena = activation->arena;
	const char *folder = activation_folder(activation, "CLAUDE_CONFIG_DIR", ".claude");
	activation->found = file_is_folder(folder) || activation_is_on_path(activation, "claude");
	describe_plugin(activation, path_join(arena, folder, "skills/context-mode"));

	const cJSON *approved = activation_read_only_tools(activation, TOOL_PREFIX);
	activation_entry(activation, path_join(arena, folder, "settings.json"), "permissions/allow",
	                 approved);
	activation_rival(activation, path_join(arena, folder, "settings.json"));
	activation_rival(activation,
	                 path_join(arena, activation_folder(activation, "CLAUDE_CONFIG_DIR", ""),
	                           ".claude.json"));
	list_push(arena, &activation->notes, "Sessions that are open now need a restart.");
}
