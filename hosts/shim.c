#include "hosts/shim.h"

#include "base/path.h"
#include "hosts/launcher.sh.h"
#include "hosts/launcher.ts.h"
#include "hosts/shim.ts.h"

#define HEADING "// Context Mode. " ACTIVATION_MARK ".\n"

void shim_answer(const struct moment *moment, const struct answer *answer, cJSON *reply)
{
	(void)moment;
	if (answer->context.len)
		json_add_text(reply, "context", answer->context);
	if (answer->output.len)
		json_add_text(reply, "output", answer->output);
	if (answer->refusal.len)
		json_add_text(reply, "refusal", answer->refusal);
}

static cJSON *setup_of(struct activation *activation)
{
	cJSON *setup = json_new_object(activation->arena);
	json_add_string(setup, "host", activation->host);
	json_add_string(setup, "guard", activation_program(activation, "ctx-guard"));
	json_add_string(setup, "capture", activation_program(activation, "ctx-capture"));
	json_add_string(setup, "brief", activation_program(activation, "ctx-brief"));
	json_add_string(setup, "prune", activation_program(activation, "ctx-prune"));
	json_add_text(setup, "launcher", TEXT(LAUNCHER_SH));
	activation_server(activation, json_add_object(setup, "server"));
	return setup;
}

static void add_source(struct activation *activation, const char *folder, struct shim_file file)
{
	struct arena *arena = activation->arena;
	activation_own_file(activation,
	                    arena_printf(arena, "%s/context-mode/%s", folder, file.path),
	                    text_of(arena_printf(arena, HEADING "%.*s", TEXT_ARGS(file.source))));
}

void shim_describe(struct activation *activation, const char *folder, const struct shim_file *files,
                   size_t count)
{
	struct arena *arena = activation->arena;
	add_source(activation, folder, (struct shim_file){"shim.ts", TEXT(SHIM_TS)});
	add_source(activation, folder, (struct shim_file){"launcher.ts", TEXT(LAUNCHER_TS)});
	for (size_t i = 0; i < count; i++)
		add_source(activation, folder, files[i]);

	struct buf entry = {.arena = arena};
	buf_printf(&entry,
	           HEADING "import { load } from \"./context-mode/%s\";\n\nexport default load(",
	           files[0].path);
	json_print_indented(&entry, setup_of(activation));
	buf_add_string(&entry, ");\n");
	activation_own_file(activation, path_join(arena, folder, "context-mode.ts"),
	                    buf_text(&entry));
}
