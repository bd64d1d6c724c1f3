/*
 * Hosts: the agent programs that call our hooks and server.
 *
 * All that differs between them is in their folders here. The build finds a host
 * by these files in hosts/NAME/, and each program links only those that it needs:
 *
 *	host.c          NAME_host: payloads and replies, as below
 *	activation.c    NAME_describe(): see activation.h
 */
#pragma once

#include "hosts/list.h"
#include "hosts/moment.h"

/* What a hook has to say. Each part may be empty. */
struct answer {
	struct text context; /* for the model */
	struct text output;  /* in place of the tool's */
	struct text command; /* in place of the one that is about to run */
	struct text refusal; /* why the tool that is about to run must not */
};

struct host {
	const char *name;
	const char *title;
	const char *client; /* how the name of its MCP client starts */

	/*
	 * Fills in a moment from its payload. `event` is the hook's second argument, or NULL. An
	 * error quotes nothing that the user or a tool wrote.
	 */
	bool (*read)(struct arena *arena, const char *event, struct moment *moment,
	             struct error *err);
	/* Fills in the hook's reply. If it stays empty, nothing is printed. */
	void (*answer)(const struct moment *moment, const struct answer *answer, cJSON *reply);
	/* Whether it enforces the rules in Claude Code's settings files. If not, ctx-guard does. */
	bool obeys_rules;
	/* No context begins after its compactions, so the next prompt or tool result carries the
	 * brief. */
	bool late_brief;
	/* Whether our plugin supplies the ctx_* tools, which an MCP entry would double. */
	bool plugin_has_tools;

	/*
	 * For a host that cannot replace a failure's output: the command, changed so that its
	 * failure reaches us as a success that `read` sees through; or empty to leave it alone. May
	 * be NULL.
	 */
	struct text (*append)(struct arena *arena, const struct moment *moment,
	                      const char *worktree);

	/* Where its MCP server learns who calls. Each may be NULL. */
	const char *call_key; /* the member of `_meta` with the id that hooks get as `call` */
	const char *session_variable; /* in the environment */
};

#define DECLARE_HOST(name) extern const struct host name##_host;
EACH_HOST(DECLARE_HOST)

/* Ends with NULL. */
extern const struct host *const hosts[];

const struct host *host_find(const char *name, struct error *err);
/* The host that CONTEXT_MODE_PLATFORM names, or else the one with this MCP client, or NULL. */
const struct host *host_detect(struct arena *arena, const char *client);
