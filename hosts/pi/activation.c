/* pi loads each file in its extensions folder, and ours registers the server. */
#include "hosts/pi/pi.h"

#include "base/path.h"
#include "hosts/pi/extension.ts.h"
#include "hosts/shim.h"

void pi_describe_extension(struct activation *activation, const char *folder)
{
	const struct shim_file file = {"pi/extension.ts", TEXT(EXTENSION_TS)};
	struct arena *arena = activation->arena;
	shim_describe(activation, path_join(arena, folder, "extensions"), &file, 1);
	activation_rival(activation, path_join(arena, folder, "settings.json"));
	activation_rival(activation, path_join(arena, folder, "mcp.json"));
}

void pi_describe(struct activation *activation)
{
	const char *folder = host_folder(activation->arena, "PI_CODING_AGENT_DIR", ".pi/agent");
	activation_look_for(activation, folder, "pi");
	pi_describe_extension(activation, folder);
}
