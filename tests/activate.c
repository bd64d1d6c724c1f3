/*
 * activate install|uninstall|status ROOT FILE ENTRIES
 *
 * Runs the activation engine on one settings file. ENTRIES is a JSON object of
 * places and values, as in hosts/settings_merge.h. The status is the exit status.
 * The programs that count as registered are this one alone.
 */
#include "hosts/activation.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
	if (argc != 5)
		return 2;
	struct arena arena = {0};
	struct error err;
	struct activation activation = {.arena = &arena, .host = "test", .root = argv[2]};
	const cJSON *entries = json_parse(&arena, text_of(argv[4]), &err);
	for (const cJSON *entry = entries ? entries->child : NULL; entry; entry = entry->next)
		activation_entry(&activation, argv[3], entry->string, entry);
	activation_program(&activation, "activate");
	if (strcmp(argv[1], "status") == 0) {
		enum activation_state state = activation_status(&activation, &err);
		arena_free(&arena);
		return (int)state;
	}

	enum activation_goal goal =
		strcmp(argv[1], "install") ? ACTIVATION_UNINSTALL : ACTIVATION_INSTALL;
	activation_change_list changes;
	bool ok = entries && activation_apply(&activation, goal, false, &changes, &err);
	if (!ok)
		fprintf(stderr, "%s\n", err.message);
	arena_free(&arena);
	return !ok;
}
