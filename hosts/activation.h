/*
 * Activation: making a host run our hooks and our server.
 *
 * A host describes what it needs: files of our own, and entries in the user's JSON
 * files. Install, uninstall, a dry run and the status all come from that description.
 *
 * Nothing changes unless every file can be read, parsed and written. Each file is
 * replaced atomically, through its links, and a user's file is backed up first.
 * Installing again changes only what is stale. Uninstalling gives back the bytes
 * that were there, and removes the files, folders and containers that we made: a
 * receipt in activations/ under the storage root remembers which those are.
 */
#pragma once

#include "hosts/host.h"
#include "hosts/settings_merge.h"

/* Every file of our own holds these words. One without them is never replaced or removed. */
#define ACTIVATION_MARK "Written by `context-mode install`"

struct activation_file {
	const char *path;
	struct text content;         /* of a file of our own */
	settings_entry_list entries; /* in a JSON file of the user's */
	struct text block;           /* in a TOML file of the user's */
};

struct activation {
	struct arena *arena;
	const char *host;
	const char *root; /* the storage root */
	bool found;       /* the host is on this machine */
	LIST(struct activation_file) files;
	string_list programs;
	string_list notes;  /* what the user must know or do after installing */
	const char *caveat; /* why the host would not use us though all is in place, with the fix;
	                       or NULL */
	const char *rival;  /* where the npm tool of our name is registered, or NULL */
};

/* What a host needs in order to run us, and whether it is on this machine. HOME must be set. */
struct activation activation_of(struct arena *arena, const struct host *host, const char *root);

/* Describing. A host's description only reads. */

#define DECLARE_DESCRIBE(name) void name##_describe(struct activation *activation);
EACH_ACTIVATION(DECLARE_DESCRIBE)

/* The host's folder: the one that `variable` names, or else `fallback` below the home folder. */
const char *activation_folder(struct activation *activation, const char *variable,
                              const char *fallback);
/* Whether the host's own program is on PATH: it may never have run, and have no folder yet. */
bool activation_is_on_path(struct activation *activation, const char *name);
/* The path of one of our programs, which must then exist. */
const char *activation_program(struct activation *activation, const char *name);
/* Adds the "command" and "args" that start our server. */
void activation_server(struct activation *activation, cJSON *entry);
/* An array of the only tools that may be approved in advance, each after the host's prefix. */
cJSON *activation_read_only_tools(struct activation *activation, const char *prefix);

void activation_own_file(struct activation *activation, const char *path, struct text content);
/* Adds ACTIVATION_MARK to the object as its "description". */
void activation_own_json(struct activation *activation, const char *path, cJSON *object);
/* One entry for each place: see settings_merge.h. */
void activation_entry(struct activation *activation, const char *path, const char *place,
                      const cJSON *value);
/* Whole TOML tables for the end of the user's file: see settings_block.h. */
void activation_block(struct activation *activation, const char *path, struct text block);

/* A line for the shell that runs a hook, and exits 0 if its program is gone. `event` may be NULL.
 */
const char *activation_hook_line(struct activation *activation, const char *program,
                                 const char *event);
/* What the server must see of the host's environment in order to agree with the hooks. Ends in
 * NULL. */
extern const char *const activation_variables[];
/* Looks for the npm tool's entries in a JSON or TOML settings file. */
void activation_rival(struct activation *activation, const char *path);

/* Acting */

enum activation_goal {
	ACTIVATION_INSTALL,
	ACTIVATION_UNINSTALL,
};

enum activation_verb {
	ACTIVATION_CREATE,
	ACTIVATION_UPDATE,
	ACTIVATION_REMOVE,
};

struct activation_change {
	enum activation_verb verb;
	const char *path;
	const char *backup; /* where the earlier contents were kept, or NULL */
};

typedef LIST(struct activation_change) activation_change_list;

/* Gives what changed, even on failure, or in a dry run what would. */
bool activation_apply(const struct activation *activation, enum activation_goal goal, bool dry_run,
                      activation_change_list *changes, struct error *err);

enum activation_state {
	ACTIVATION_ACTIVE,
	ACTIVATION_INACTIVE,
	ACTIVATION_PARTLY,          /* something is missing or stale: install mends it */
	ACTIVATION_PROGRAM_MISSING, /* a program that the host was told to run is gone */
	ACTIVATION_BLOCKED,         /* a file does not parse, or is not ours to change */
};

/* For the last three states, `why` names the file. */
enum activation_state activation_status(const struct activation *activation, struct error *why);
/* The path that `install` gave the host for one of our programs. NULL if it ran with another root.
 */
const char *activation_installed_program(const struct activation *activation, const char *name);
