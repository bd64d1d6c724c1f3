/*
 * What a git directory's plain files tell of its history. They are read directly, since a walk to
 * the root commit takes seconds in a large repository. The work is bounded, and what cannot be read
 * is left out.
 */
#pragma once

#include "base/buf.h"

/* The ids of some commits, old and new, that a clone is likely to have. */
string_list git_files_commits(struct arena *arena, const char *git_dir);
/* Whether the repository has any of these objects. */
bool git_files_have_any(const char *git_dir, const string_list *ids);
/* The address of "origin", or else of each remote, alike for all ways to spell it. */
string_list git_files_remotes(struct arena *arena, const char *git_dir);
