#include "ingest/walk/ignore.h"

#include "base/file.h"
#include "base/library.h"
#include "base/path.h"
#include "build.h"

#include <git2.h>
#include <git2/sys/repository.h>

#define EXCLUDE_MAX ((size_t)1 << 20)

#define GIT_FUNCTIONS(F)                                                                           \
	F(git_libgit2_init)                                                                        \
	F(git_repository_new)                                                                      \
	F(git_repository_set_workdir)                                                              \
	F(git_repository_config)                                                                   \
	F(git_config_add_file_ondisk)                                                              \
	F(git_config_free)                                                                         \
	F(git_repository_free)                                                                     \
	F(git_ignore_add_rule) F(git_ignore_path_is_ignored) F(git_error_last)
LIBRARY(git, GIT2_SONAME, GIT_FUNCTIONS);

struct ignore {
	const char *top;
	git_repository *repository;
};

static void close_repository(void *ignore)
{
	git.git_repository_free(((struct ignore *)ignore)->repository);
}

/* What a repository adds to its .gitignore files: core.excludesFile, core.ignoreCase, info/exclude.
 */
static bool add_local_rules(struct arena *arena, git_repository *repository, const char *git_dir)
{
	git_config *config = NULL;
	bool ok = git.git_repository_config(&config, repository) == 0 &&
	          git.git_config_add_file_ondisk(config, path_join(arena, git_dir, "config"),
	                                         GIT_CONFIG_LEVEL_LOCAL, NULL, false) == 0;
	git.git_config_free(config);
	struct error absent;
	struct text rules;
	const char *exclude = path_join(arena, git_dir, "info/exclude");
	return ok && (!file_read(arena, exclude, EXCLUDE_MAX, &rules, &absent) ||
	              git.git_ignore_add_rule(repository, rules.data) == 0);
}

/*
 * libgit2 cannot open every repository, and a plain folder is none. One that exists only in memory
 * reads the same files, and serves for all.
 */
struct ignore *ignore_open(struct arena *arena, const char *top, const char *git_dir,
                           struct error *err)
{
	if (!library_load(&git_library, err))
		return NULL;
	git.git_libgit2_init();
	struct ignore *ignore = arena_alloc(arena, sizeof(*ignore));
	ignore->top = top;
	arena_defer(arena, close_repository, ignore);
	/* If the rules cannot be read at all, going on would store what they are meant to hide. */
	int covered;
	if (git.git_repository_new(&ignore->repository) == 0 &&
	    git.git_repository_set_workdir(ignore->repository, top, false) == 0 &&
	    (!git_dir || add_local_rules(arena, ignore->repository, git_dir)) &&
	    git.git_ignore_path_is_ignored(&covered, ignore->repository, ".gitignore") == 0)
		return ignore;
	const git_error *cause = git.git_error_last();
	error_fill(err, ERROR_FAILED, "cannot read the ignore rules of %s: %s", top,
	           cause ? cause->message : "libgit2 failed");
	return NULL;
}

bool ignore_covers(struct ignore *ignore, const char *path)
{
	int covered = 0;
	const char *below = path_below(ignore->top, path);
	return *below &&
	       (git.git_ignore_path_is_ignored(&covered, ignore->repository, below) != 0 ||
	        covered);
}
