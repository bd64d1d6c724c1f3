/*
 * Shims: for hosts that load TypeScript and run no hook programs. A shim passes the host's events
 * to our hooks, and acts on their replies. shim.ts is the half that runs in the host.
 */
#pragma once

#include "hosts/describe.h"

/* A shim's source, at its path below hosts/. */
struct shim_file {
	const char *path;
	struct text source;
};

/* A host's `answer`: writes the `Reply` of shim.ts. */
void shim_answer(const struct moment *moment, const struct answer *answer, cJSON *reply);

/*
 * Puts context-mode.ts in the folder that the host loads, and the sources in a folder beside it.
 * The first of them exports `load`, which takes a `Setup` and gives what the host expects.
 */
void shim_describe(struct activation *activation, const char *folder, const struct shim_file *files,
                   size_t count);
