/*
 * Git's settings, as git-config(1) describes them. They are read from its files, so that they hold
 * on a machine that has no git.
 */
#pragma once

#include "base/buf.h"
#include "store/repository.h"

struct git_setting {
	const char *key; /* "section.name" or "section.Subsection.name": only that keeps its case */
	const char *value; /* NULL if the name stands alone */
};

/* In the order read. */
typedef LIST(struct git_setting) git_settings;

/* Adds those of one file, if it exists, without what it includes. After a fault, those before it.
 */
bool git_config_parse(struct arena *arena, const char *path, git_settings *settings,
                      struct error *err);
/* All that hold in a repository, or in a plain folder: the system's, the user's and its own. */
bool git_config_read(struct arena *arena, const struct repository *repository,
                     git_settings *settings, struct error *err);

/* The last value of a key counts. */
bool git_config_is_true(const git_settings *settings, const char *key);
/* The file that a key names, with "~" expanded. NULL if the key is not set. */
const char *git_config_path(struct arena *arena, const git_settings *settings, const char *key);
/* The path of one of git's files in the user's folder of settings. */
const char *git_config_user_file(struct arena *arena, const char *name);
bool git_config_is_remote_url(const struct git_setting *setting);
